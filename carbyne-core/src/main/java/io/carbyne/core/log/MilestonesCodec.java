package io.carbyne.core.log;

import io.carbyne.core.meta.Milestones;
import io.carbyne.core.meta.Reaches;
import io.carbyne.core.proto.MilestonesProto;

/** Converts a snapshot's milestones to and from their stored form. */
final class MilestonesCodec {
  private MilestonesCodec() {}

  static MilestonesProto encode(Milestones milestones) {
    return MilestonesProto.newBuilder()
        .setHorizon(milestones.horizon())
        .setUpdate(milestones.update())
        .setRestore(milestones.restore())
        .setRearrangement(milestones.rearrangement())
        .setFirstNested(milestones.firstNested())
        .addAllReaches(milestones.reaches().newest())
        .setForgetting(milestones.forgetting())
        .setDropTime(milestones.dropTime())
        .build();
  }

  static Milestones decode(MilestonesProto proto) {
    return new Milestones(
        proto.getHorizon(),
        proto.getUpdate(),
        proto.getRestore(),
        proto.getRearrangement(),
        proto.getFirstNested(),
        new Reaches(proto.getReachesList()),
        proto.getForgetting(),
        proto.getDropTime());
  }
}
