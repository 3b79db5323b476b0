package io.carbyne.format.encoding;

import io.carbyne.format.vector.FlatBytesVector;

/** Each value's length, and then the values one after another. */
final class PlainStream extends BytesStream {
  private final Slices slices;

  static void write(FlatBytesVector values, PageOutput out) {
    out.begin(Encoding.PLAIN);
    Slices.write(values, out);
  }

  PlainStream(PageInput in, int count) {
    super(count);
    slices = new Slices(in, count);
  }

  @Override
  public void read(int[] positions, int size, FlatBytesVector into) {
    for (int i = 0; i < size; i++) {
      int start = slices.start(positions[i]);
      into.append(slices.bytes(), start, slices.end(positions[i]) - start);
    }
  }

  @Override
  public String describe() {
    return "plain";
  }

  @Override
  void expect(int first, int last) {
    slices.require(first, last);
  }
}
