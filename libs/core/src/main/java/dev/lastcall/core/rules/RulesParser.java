package dev.lastcall.core.rules;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.text.Durations;
import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.YamlErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Binds YAML to the rules' records, strictly. Whatever could be read as "match everything" by
 * mistake (an unknown key, a repeated one, an empty value) is refused with its line.
 */
final class RulesParser {
  private static final int MAX_DEPTH = 20;
  private static final int MAX_VALUES = 200_000;

  private final String file;
  private int values;

  private RulesParser(String file) {
    this.file = file;
  }

  static RulesFile parse(String file, byte[] content) {
    if (content.length > Rules.MAX_BYTES) {
      throw new InvalidRulesException(file, 1, "The file is larger than the limit of 1 MiB.");
    }
    RulesParser parser = new RulesParser(file);
    List<Node> documents = content.length == 0 ? List.of() : parser.documents(content);
    if (documents.size() > 1) {
      throw parser.refusal(
          documents.get(1), "A second document starts here. Put everything in one.");
    }
    return documents.isEmpty()
        ? new RulesFile(List.of(), List.of(), List.of(), List.of(), List.of(), null)
        : (RulesFile) parser.bind(documents.getFirst(), RulesFile.class);
  }

  static boolean hasNoDocument(String file, byte[] content) {
    return content.length <= Rules.MAX_BYTES && new RulesParser(file).documents(content).isEmpty();
  }

  private List<Node> documents(byte[] content) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try {
      refuseTags(new Yaml(options).parse(new UnicodeReader(new ByteArrayInputStream(content))));
      Iterable<Node> all =
          new Yaml(options).composeAll(new UnicodeReader(new ByteArrayInputStream(content)));
      return StreamSupport.stream(all.spliterator(), false).filter(node -> !isBlank(node)).toList();
    } catch (MarkedYAMLException e) {
      throw new InvalidRulesException(
          file,
          e.getProblemMark().getLine() + 1,
          "This is not valid YAML: " + e.getProblem() + "." + YamlErrors.hint(e.getProblem()));
    } catch (YAMLException e) {
      throw new InvalidRulesException(
          file,
          1,
          e.getCause() instanceof IOException
              ? "Save the file as UTF-8."
              : "It cannot be read: " + e.getMessage());
    }
  }

  /**
   * Rejects YAML tags and deep nesting. In an unquoted "! keep", YAML reads the "!" as a tag and
   * drops it, which would invert the selector.
   */
  private void refuseTags(Iterable<Event> events) {
    int depth = 0;
    for (Event event : events) {
      depth +=
          event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
      int line = event.getStartMark().getLine() + 1;
      if (depth > MAX_DEPTH) {
        throw new InvalidRulesException(
            file, line, "Nesting is limited to " + MAX_DEPTH + " levels.");
      } else if (event instanceof ScalarEvent scalar && scalar.getTag() != null) {
        throw new InvalidRulesException(
            file, line, "Put quotes around text that starts with \"!\".");
      }
    }
  }

  private Object bind(Node node, Type type) {
    if (++values > MAX_VALUES) {
      throw refusal(
          node, "With its aliases written out, the file has more than " + MAX_VALUES + " values.");
    }
    try {
      if (type instanceof ParameterizedType list) {
        return list(node, list.getActualTypeArguments()[0]);
      }
      Class<?> plain = (Class<?>) type;
      return isMapping(plain) ? record(node, plain) : scalar(node, plain);
    } catch (InvocationTargetException e) {
      throw refusal(node, String.valueOf(requireNonNull(e.getCause()).getMessage()));
    } catch (IllegalArgumentException e) {
      throw refusal(node, String.valueOf(e.getMessage()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type + " cannot be built", e);
    }
  }

  private List<Object> list(Node node, Type item) {
    List<Object> items = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Node each : node instanceof SequenceNode sequence ? sequence.getValue() : List.of(node)) {
      Object value = bind(each, item);
      if (value instanceof Named named && !names.add(named.name())) {
        throw refusal(
            each, "The name \"" + named.name() + "\" is used twice. Give each entry its own.");
      }
      items.add(value);
    }
    return List.copyOf(items);
  }

  private Object record(Node node, Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] fields = type.getRecordComponents();
    List<String> keys = Arrays.stream(fields).map(RecordComponent::getName).toList();
    if (!(node instanceof MappingNode mapping)) {
      throw refusal(
          node,
          "Keys and values are expected here. The keys are: " + String.join(", ", keys) + ".");
    }
    Map<String, Object> given = new HashMap<>();
    Set<String> seen = new HashSet<>();
    for (NodeTuple entry : mapping.getValue()) {
      Node at = entry.getKeyNode();
      String key = text(at);
      if (!keys.contains(key)) {
        throw refusal(
            at, "Unknown key \"" + Text.shortened(key, 60) + "\". " + Text.suggestion(key, keys));
      }
      if (!seen.add(key)) {
        throw refusal(at, "The key \"" + key + "\" is given twice. Keep one.");
      }
      if (!isBlank(entry.getValueNode())) {
        given.put(key, bind(entry.getValueNode(), fields[keys.indexOf(key)].getGenericType()));
      } else if (type != RulesFile.class) {
        throw refusal(
            entry.getValueNode(),
            "The key \"" + key + "\" is empty. Give it a value, or remove it.");
      }
    }
    @Nullable Object[] arguments = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      arguments[i] =
          given.containsKey(keys.get(i)) ? given.get(keys.get(i)) : absent(node, fields[i]);
    }
    return type.getConstructors()[0].newInstance(arguments);
  }

  private @Nullable Object absent(Node node, RecordComponent field) {
    if (isRequired(field)) {
      throw refusal(node, "The key \"" + field.getName() + "\" is missing.");
    }
    return field.getType() == List.class
        ? List.of()
        : field.getType() == boolean.class ? false : null;
  }

  static boolean isMapping(Class<?> type) {
    return type.isRecord() && !Scalar.class.isAssignableFrom(type);
  }

  static boolean isRequired(RecordComponent field) {
    return field.getType() != List.class
        && field.getType() != boolean.class
        && !field.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  private Object scalar(Node node, Class<?> type) throws ReflectiveOperationException {
    if (type == Selector.class && node instanceof MappingNode) {
      throw refusal(
          node, "Write the selector as text, as for kubectl: team=ml, tier in (a, b), !keep.");
    }
    String text = text(node);
    if (type == String.class) {
      return text;
    } else if (type == Duration.class) {
      return Durations.parse(text);
    } else if (type == Integer.class) {
      if (!text.matches("\\d{1,9}")) {
        throw refusal(node, "A whole number is expected here.");
      }
      return Integer.valueOf(text);
    } else if (type == boolean.class) {
      return Text.choice(text, List.of(true, false));
    } else if (type.isEnum()) {
      return Text.choice(text, Arrays.asList(type.getEnumConstants()));
    }
    return type.getConstructor(String.class).newInstance(text);
  }

  private String text(Node node) {
    if (!(node instanceof ScalarNode scalar) || isBlank(node)) {
      throw refusal(node, "A single value is expected here.");
    }
    return scalar.getValue();
  }

  private static boolean isBlank(Node node) {
    return switch (node) {
      case ScalarNode scalar -> scalar.getTag().equals(Tag.NULL) || scalar.getValue().isEmpty();
      case SequenceNode sequence -> sequence.getValue().isEmpty();
      default -> false;
    };
  }

  private InvalidRulesException refusal(Node node, String problem) {
    return new InvalidRulesException(file, node.getStartMark().getLine() + 1, problem);
  }
}
