package io.carbyne.format.kernel;

/**
 * Chooses the kernels once. The SIMD class is loaded by name, so that a JVM without the Vector API
 * never links it.
 */
final class KernelChoice {
  static final Kernels FASTEST = choose();

  private KernelChoice() {}

  private static Kernels choose() {
    // Only the optimizing compiler turns the Vector API into SIMD. Without it, it is very slow.
    boolean optimizes = !System.getProperty("java.vm.info", "").contains("emulated-client");
    if (!optimizes || ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      return ScalarKernels.INSTANCE;
    }
    try {
      return (Kernels)
          Class.forName(KernelChoice.class.getPackageName() + ".VectorKernels")
              .getDeclaredMethod("ifSupported")
              .invoke(null);
    } catch (ReflectiveOperationException | LinkageError e) {
      // The API is still incubating, so a later JVM may have changed it.
      System.getLogger(KernelChoice.class.getName())
          .log(
              System.Logger.Level.WARNING, "This JVM's Vector API does not fit; not using SIMD", e);
      return ScalarKernels.INSTANCE;
    }
  }
}
