package io.carbyne.core.inspect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;

/** Reads what many inputs stand for, a group of inputs at a time, so that memory stays bounded. */
final class GroupedReads<T, R> implements Iterator<R> {
  private static final int GROUP = 64;

  private final Iterator<T> inputs;
  private final Function<List<T>, List<R>> readGroup;
  private Iterator<R> ready = Collections.emptyIterator();

  GroupedReads(Iterator<T> inputs, Function<List<T>, List<R>> readGroup) {
    this.inputs = inputs;
    this.readGroup = readGroup;
  }

  @Override
  public boolean hasNext() {
    while (!ready.hasNext() && inputs.hasNext()) {
      List<T> group = new ArrayList<>();
      while (group.size() < GROUP && inputs.hasNext()) {
        group.add(inputs.next());
      }
      ready = readGroup.apply(group).iterator();
    }
    return ready.hasNext();
  }

  @Override
  public R next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.next();
  }
}
