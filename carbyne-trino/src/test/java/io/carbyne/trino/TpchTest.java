package io.carbyne.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.core.catalog.Tables;
import io.carbyne.core.txn.Table;
import io.carbyne.format.storage.LocalStorage;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.tpch.Answer;
import io.carbyne.tpch.Tpch;
import io.carbyne.tpch.TpchQuery;
import io.trino.Session;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.type.TypeOperators;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TpchTest {
  static Answer answer(QueryRunner trino, String catalog, TpchQuery query) {
    Session session =
        Session.builder(trino.getDefaultSession()).setCatalog(catalog).setSchema("tpch").build();
    return Answer.of(
        trino.execute(session, query.sql()).getMaterializedRows().stream()
            .map(MaterializedRow::getFields)
            .toList());
  }

  /** Between them they have joins, subqueries, LIKE and OR. The race checks all 22. */
  @Test
  void queriesGiveTheirPublishedAnswers() {
    for (TpchQuery query : Stream.of(1, 5, 13, 17, 19).map(Tpch::query).toList()) {
      assertThat(answer(TestTrino.get(), "carbyne", query).differenceFrom(query.publishedAnswer()))
          .as("%s", query)
          .isEmpty();
    }
  }

  @Test
  void stringsOfFewValuesReachTrinoAsCodesIntoOneDictionary() {
    Table table =
        new Tables().at(LocalStorage.at(TestTrino.warehouse().resolve("tpch.db/lineitem")));
    Field mode = table.snapshot().definition().column("l_shipmode");
    BlockMaker maker = new BlockMaker(mode, new TrinoTypes(new TypeOperators()));
    List<Block> blocks = new ArrayList<>();
    table
        .reader()
        .scan(table.snapshot())
        .read(Schema.of(mode))
        .forEach(batch -> blocks.add(maker.copy(batch.column(0))));
    assertThat(blocks).hasSizeGreaterThan(2).hasOnlyElementsOfType(DictionaryBlock.class);
    assertThat(blocks.get(0).getUnderlyingValueBlock())
        .isSameAs(blocks.get(1).getUnderlyingValueBlock());
  }
}
