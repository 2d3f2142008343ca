package dev.lastcall.core.pod;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Operations on the short lists of a pod. Setting up a stream costs more than these do, and a
 * decision needs dozens.
 */
public final class Lists {
  private Lists() {}

  public static <T> List<T> filter(List<T> list, Predicate<? super T> test) {
    List<T> kept = new ArrayList<>(list.size());
    for (int i = 0; i < list.size(); i++) {
      if (test.test(list.get(i))) {
        kept.add(list.get(i));
      }
    }
    return List.copyOf(kept);
  }

  public static <T, R> List<R> map(List<T> list, Function<? super T, R> function) {
    List<R> results = new ArrayList<>(list.size());
    for (int i = 0; i < list.size(); i++) {
      results.add(function.apply(list.get(i)));
    }
    return List.copyOf(results);
  }

  public static <T> boolean any(List<T> list, Predicate<? super T> test) {
    return first(list, test).isPresent();
  }

  public static <T> boolean all(List<T> list, Predicate<? super T> test) {
    return !any(list, test.negate());
  }

  public static <T> Optional<T> first(List<T> list, Predicate<? super T> test) {
    for (int i = 0; i < list.size(); i++) {
      if (test.test(list.get(i))) {
        return Optional.of(list.get(i));
      }
    }
    return Optional.empty();
  }
}
