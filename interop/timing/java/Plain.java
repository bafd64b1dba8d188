import java.util.List;

/** The classes that Jackson binds to. Their fields are public, which is its most direct access. */
final class Plain {
  private Plain() {}

  static final class Order {
    public String id;
    public long userId;
    public List<Item> items;
    public double totalPrice;
    public String status;
    public long createdAt;
    public Address address;

    void read(Fields f) {
      f.add(id).add(userId);
      for (Item item : items) {
        f.add(item.productId).add(item.name).add(item.quantity).add(item.price);
      }
      address.read(f.add(totalPrice).add(status).add(createdAt));
    }
  }

  static final class Item {
    public String productId;
    public String name;
    public int quantity;
    public double price;
  }

  static final class Address {
    public String province;
    public String city;
    public String street;
    public String zipcode;

    void read(Fields f) {
      f.add(province).add(city).add(street).add(zipcode);
    }
  }

  static final class Profile {
    public long id;
    public String username;
    public String email;
    public String fullName;
    public String bio;
    public int age;
    public boolean active;
    public double balance;
    public int followers;
    public long lastLogin;
    public List<String> tags;
    public Address address;

    void read(Fields f) {
      f.add(id).add(username).add(email).add(fullName).add(bio);
      f.add(age).add(active).add(balance).add(followers).add(lastLogin);
      for (String tag : tags) {
        f.add(tag);
      }
      address.read(f);
    }
  }

  static final class Users {
    public long total;
    public List<Profile> users;

    void read(Fields f) {
      f.add(total);
      for (Profile profile : users) {
        profile.read(f);
      }
    }
  }
}
