package dev.lastcall.e2e.cluster;

import java.util.concurrent.Callable;

/** Lets fixtures work in lambdas: all a test can do about an I/O error is fail. */
public final class Io {
  /** A step with no result. */
  public interface Action {
    void run() throws Exception;
  }

  private Io() {}

  public static <T> T get(Callable<T> step) {
    try {
      return step.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static void run(Action step) {
    get(() -> {
      step.run();
      return true;
    });
  }
}
