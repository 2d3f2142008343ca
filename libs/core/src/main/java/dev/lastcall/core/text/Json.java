package dev.lastcall.core.text;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The JSON mapper for all records. It omits empty values and ignores unknown fields. */
public final class Json {
  public static final JsonMapper MAPPER = mapper();

  private Json() {}

  private static JsonMapper mapper() {
    JsonMapper.Builder builder =
        JsonMapper.builder()
            .addModule(RecordBinding.module())
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .changeDefaultPropertyInclusion(
                all -> all.withValueInclusion(JsonInclude.Include.NON_EMPTY))
            .withConfigOverride(
                boolean.class,
                type ->
                    type.setInclude(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_DEFAULT, null)));
    for (Class<?> filled : List.of(List.class, Map.class, String.class)) {
      builder.withConfigOverride(
          filled,
          type -> type.setNullHandling(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.AS_EMPTY)));
    }
    return builder.build();
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }
}
