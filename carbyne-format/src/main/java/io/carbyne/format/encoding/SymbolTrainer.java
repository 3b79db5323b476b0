package io.carbyne.format.encoding;

import io.carbyne.format.encoding.SymbolTable.Symbol;
import io.carbyne.format.vector.FlatBytesVector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Trains FSST's symbols on some strings. Each round encodes a sample with the current symbols. It
 * then keeps the symbols, and the concatenations of neighbouring symbols, that cover the most
 * bytes.
 */
final class SymbolTrainer {
  private static final int ROUNDS = 6;
  private static final int SAMPLE_BYTES = 24 << 10;
  private static final int MAX_PIECE = 512;

  /** Tokens below this are codes; from it on they are escaped bytes. */
  private static final int FIRST_BYTE_TOKEN = 256;

  private static final int TOKENS = 2 * FIRST_BYTE_TOKEN;

  private final FlatBytesVector values;
  private final int[] singles = new int[TOKENS];
  private final char[] pairs = new char[TOKENS * TOKENS];
  private final BitSet seenPairs = new BitSet(TOKENS * TOKENS);
  private List<Symbol> symbols = List.of();

  private SymbolTrainer(FlatBytesVector values) {
    this.values = values;
  }

  static List<Symbol> train(FlatBytesVector values) {
    SymbolTrainer trainer = new SymbolTrainer(values);
    for (int round = 1; round <= ROUNDS; round++) {
      trainer.countSample();
      trainer.keepBest(round < ROUNDS);
    }
    return trainer.symbols;
  }

  private void countSample() {
    SymbolTable table = new SymbolTable(symbols);
    int piece = Math.min(MAX_PIECE, values.byteCount() / values.size() + 1);
    int step = Math.max(1, (int) ((long) values.size() * piece / SAMPLE_BYTES));
    for (int row = 0, sampled = 0; row < values.size() && sampled < 2 * SAMPLE_BYTES; row += step) {
      int at = values.start(row);
      int end = Math.min(values.end(row), at + MAX_PIECE);
      sampled += end - at;
      for (int last = -1; at < end; ) {
        long word = (long) SymbolTable.WORDS.get(values.data(), at);
        int match = table.find(word, end - at);
        int firstByte = FIRST_BYTE_TOKEN + ((int) word & 0xFF);
        int token = (match & 0xFF) == SymbolTable.ESCAPE ? firstByte : match & 0xFF;
        singles[token]++;
        if (last >= 0) {
          countPair(last, token);
        }
        if (match >>> 8 > 1) {
          // A symbol may also grow by one byte, and a byte may stand alone.
          singles[firstByte]++;
          if (last >= 0) {
            countPair(last, firstByte);
          }
        }
        last = token;
        at += match >>> 8;
      }
    }
  }

  private void countPair(int first, int second) {
    pairs[first * TOKENS + second]++;
    seenPairs.set(first * TOKENS + second);
  }

  private void keepBest(boolean mayJoin) {
    Map<Symbol, Long> gains = new HashMap<>();
    for (int token = 0; token < TOKENS; token++) {
      if (singles[token] > 0) {
        Symbol symbol = symbolOf(token);
        // A byte that has no symbol is escaped and takes two bytes, so single bytes get extra
        // weight.
        long gain = (long) singles[token] * (symbol.length() == 1 ? 4 : symbol.length());
        gains.merge(symbol, gain, Long::sum);
        singles[token] = 0;
      }
    }
    for (int pair = seenPairs.nextSetBit(0); pair >= 0; pair = seenPairs.nextSetBit(pair + 1)) {
      Symbol first = symbolOf(pair / TOKENS);
      if (mayJoin && pairs[pair] > 2 && first.length() < Long.BYTES) {
        Symbol joined = first.followedBy(symbolOf(pair % TOKENS));
        gains.merge(joined, (long) pairs[pair] * joined.length(), Long::sum);
      }
      pairs[pair] = 0;
    }
    seenPairs.clear();

    List<Map.Entry<Symbol, Long>> ranked = new ArrayList<>(gains.entrySet());
    ranked.sort(
        Comparator.<Map.Entry<Symbol, Long>>comparingLong(entry -> -entry.getValue())
            .thenComparingLong(entry -> entry.getKey().bytes())
            .thenComparingInt(entry -> entry.getKey().length()));
    List<Symbol> kept = new ArrayList<>();
    BitSet takenSlots = new BitSet();
    for (int i = 0; i < ranked.size() && kept.size() < SymbolTable.MAX_SYMBOLS; i++) {
      Symbol symbol = ranked.get(i).getKey();
      if (symbol.length() <= 2) {
        kept.add(symbol);
      } else if (!takenSlots.get(symbol.slot())) {
        takenSlots.set(symbol.slot());
        kept.add(symbol);
      }
    }
    symbols = kept;
  }

  private Symbol symbolOf(int token) {
    return token < FIRST_BYTE_TOKEN ? symbols.get(token) : new Symbol(token - FIRST_BYTE_TOKEN, 1);
  }
}
