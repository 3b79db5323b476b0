package io.carbyne.format.file;

import io.carbyne.format.encoding.BytesMatcher;
import io.carbyne.format.encoding.LongMatcher;
import io.carbyne.format.encoding.LongStream;
import io.carbyne.format.file.ColumnPages.PageAddress;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.filter.Match;
import io.carbyne.format.type.Layout;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a condition on one field, from the page's statistics if they decide it, and otherwise
 * on the encoded values.
 */
final class LeafFilter implements PageFilter {
  private static final LongMatcher PRESENT = new LongMatcher.Range(0, 0, true);
  private static final LongMatcher ABSENT = new LongMatcher.Range(0, 0, false);

  private final Filter.Leaf leaf;
  private final ColumnPages pages;
  private @Nullable LongMatcher longTest;
  private @Nullable BytesMatcher bytesTest;
  private @Nullable FlatBytesVector testedDictionary;

  LeafFilter(Filter.Leaf leaf, ColumnPages pages) {
    this.leaf = leaf;
    this.pages = pages;
  }

  @Override
  public int cost() {
    Layout layout = pages.layout();
    if (leaf instanceof Filter.IsNull || layout == null) {
      return 0;
    }
    return layout.isBytes()
        ? 8
        : layout == Layout.INTEGRAL && leaf instanceof Filter.Compare ? 1 : 3;
  }

  @Override
  public void apply(PageAddress address, long[] bits) {
    Match match = leaf.match(id -> pages.statistics(address));
    if (match == Match.NONE) {
      Arrays.fill(bits, 0);
    } else if (match == Match.SOME) {
      Page page = pages.open(address);
      LongStream presence = page.presence();
      if (presence != null) {
        presence.select(leaf.holdsFor(null) ? ABSENT : PRESENT, bits);
      }
      if (leaf instanceof Filter.ValueTest test) {
        selectValues(test, page, bits);
      }
    }
  }

  private void selectValues(Filter.ValueTest test, Page page, long[] bits) {
    Layout layout = Objects.requireNonNull(pages.layout());
    if (layout.isLong()) {
      longTest = longTest == null ? ValueMatchers.onLongs(test, layout) : longTest;
      page.longs().select(longTest, bits);
      return;
    }
    BytesMatcher onBytes = bytesTest == null ? ValueMatchers.onBytes(test) : bytesTest;
    bytesTest = onBytes;
    FlatBytesVector entries = page.dictionary();
    if (entries == null) {
      page.bytes().select(onBytes, bits);
      return;
    }
    if (longTest == null || entries != testedDictionary) {
      testedDictionary = entries;
      longTest =
          LongMatcher.ofCodes(
              entries.size(),
              code -> onBytes.test(entries.data(), entries.start(code), entries.end(code)));
    }
    page.longs().select(longTest, bits);
  }
}
