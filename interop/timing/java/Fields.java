import java.util.List;

/** Sums the fields of a message, and also collects them if it is given a list. */
final class Fields {
  private final List<Object> list;
  private long sum;

  Fields(List<Object> list) {
    this.list = list;
  }

  Fields add(String value) {
    sum += value.length();
    return list == null ? this : keep(value);
  }

  Fields add(long value) {
    sum += value;
    return list == null ? this : keep(value);
  }

  Fields add(double value) {
    sum += (long) value;
    return list == null ? this : keep(value);
  }

  Fields add(boolean value) {
    sum += value ? 1 : 0;
    return list == null ? this : keep(value);
  }

  private Fields keep(Object value) {
    list.add(value);
    return this;
  }
}
