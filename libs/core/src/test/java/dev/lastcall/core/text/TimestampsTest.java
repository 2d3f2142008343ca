package dev.lastcall.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TimestampsTest {
  private static final List<String> EDGES =
      List.of(
          "2027-01-01T24:00:00Z",
          "2027-06-30T23:59:60Z",
          "2028-02-29T00:00:00Z",
          "2027-02-29T00:00:00Z",
          "2027-01-01T00:00:00.Z",
          "2027-01-01T00:00:00+02:00",
          "2027-01-01t00:00:00z",
          "0000-01-01T00:00:00Z",
          "+12027-01-01T00:00:00Z",
          "2027-01-01T00:00:00.1234567891Z",
          "",
          "Z");

  private static Optional<Instant> result(Function<String, Instant> parser, String text) {
    try {
      return Optional.of(parser.apply(text));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static void assertAgrees(String text) {
    assertThat(result(Timestamps::parse, text)).as(text).isEqualTo(result(Instant::parse, text));
  }

  @Test
  void itAgreesWithTheJdkOnTimesAndOnTextThatIsNearlyOne() {
    EDGES.forEach(TimestampsTest::assertAgrees);
    Random random = new Random(16);
    String typos = "0123456789-+:.TZ \u0663";
    for (int i = 0; i < 20_000; i++) {
      int nanos = random.nextInt(1_000_000_000);
      var text =
          new StringBuilder(
              Instant.ofEpochSecond(
                      random.nextLong(1L << 33),
                      nanos - nanos % (int) Math.pow(10, random.nextInt(10)))
                  .toString());
      assertAgrees(text.toString());
      text.setCharAt(random.nextInt(text.length()), typos.charAt(random.nextInt(typos.length())));
      assertAgrees(text.toString());
      assertAgrees(text.deleteCharAt(random.nextInt(text.length())).toString());
    }
  }
}
