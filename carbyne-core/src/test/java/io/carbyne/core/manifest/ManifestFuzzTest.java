package io.carbyne.core.manifest;

import io.carbyne.core.meta.Segment;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.testing.TableFuzzContract;
import io.carbyne.format.testing.ProtoDamage;
import io.carbyne.format.testing.UnsealedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

class ManifestFuzzTest extends TableFuzzContract {
  private static final String PATH = "data/index";

  private final Snapshot snapshot = open().snapshot();
  private final Segment sound = snapshot.liveSegments().get(0);

  @Override
  protected List<byte[]> seeds() {
    return List.of(UnsealedFile.of(open().storage().read(sound.manifest().path())).toInput());
  }

  @Override
  protected List<byte[]> variantsOf(byte[] seed) {
    return ProtoDamage.variantsOf(seed);
  }

  @Override
  protected void parse(byte[] input) throws IOException {
    byte[] file = UnsealedFile.fromInput(input).seal();
    Files.write(folder.resolve(PATH), file);
    Segment.Manifest manifest =
        new Segment.Manifest(PATH, file.length, UnsealedFile.footerChecksum(file));
    query(
        snapshot,
        new Segment(
            sound.id(),
            sound.start(),
            sound.duration(),
            sound.schema(),
            sound.sortedBy(),
            sound.clusteredBy(),
            manifest,
            sound.statistics(),
            sound.state()));
  }
}
