import timing.Standard.Address;
import timing.Standard.Item;
import timing.Standard.Order;
import timing.Standard.Profile;
import timing.Standard.Users;

/** Reads every field of protoc's classes, and builds them from the plain ones. */
final class Generated {
  private Generated() {}

  static void read(Order o, Fields f) {
    f.add(o.getId()).add(o.getUserId());
    for (Item item : o.getItemsList()) {
      f.add(item.getProductId()).add(item.getName()).add(item.getQuantity()).add(item.getPrice());
    }
    read(o.getAddress(), f.add(o.getTotalPrice()).add(o.getStatus()).add(o.getCreatedAt()));
  }

  static void read(Users u, Fields f) {
    f.add(u.getTotal());
    for (Profile profile : u.getUsersList()) {
      read(profile, f);
    }
  }

  private static void read(Profile p, Fields f) {
    f.add(p.getId()).add(p.getUsername()).add(p.getEmail()).add(p.getFullName()).add(p.getBio());
    f.add(p.getAge()).add(p.getActive()).add(p.getBalance()).add(p.getFollowers()).add(p.getLastLogin());
    for (String tag : p.getTagsList()) {
      f.add(tag);
    }
    read(p.getAddress(), f);
  }

  private static void read(Address a, Fields f) {
    f.add(a.getProvince()).add(a.getCity()).add(a.getStreet()).add(a.getZipcode());
  }

  static Order build(Plain.Order o) {
    Order.Builder order = Order.newBuilder().setId(o.id).setUserId(o.userId);
    for (Plain.Item item : o.items) {
      order.addItems(
          Item.newBuilder()
              .setProductId(item.productId)
              .setName(item.name)
              .setQuantity(item.quantity)
              .setPrice(item.price));
    }
    order.setTotalPrice(o.totalPrice).setStatus(o.status).setCreatedAt(o.createdAt);
    return order.setAddress(build(o.address)).build();
  }

  static Users build(Plain.Users u) {
    Users.Builder users = Users.newBuilder().setTotal(u.total);
    for (Plain.Profile profile : u.users) {
      users.addUsers(build(profile));
    }
    return users.build();
  }

  private static Profile build(Plain.Profile p) {
    return Profile.newBuilder()
        .setId(p.id)
        .setUsername(p.username)
        .setEmail(p.email)
        .setFullName(p.fullName)
        .setBio(p.bio)
        .setAge(p.age)
        .setActive(p.active)
        .setBalance(p.balance)
        .setFollowers(p.followers)
        .setLastLogin(p.lastLogin)
        .addAllTags(p.tags)
        .setAddress(build(p.address))
        .build();
  }

  private static Address build(Plain.Address a) {
    return Address.newBuilder()
        .setProvince(a.province)
        .setCity(a.city)
        .setStreet(a.street)
        .setZipcode(a.zipcode)
        .build();
  }
}
