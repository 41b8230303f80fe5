// Random well-typed CEL expressions. Each is the `messageExpression` of a rule that fails, so values are compared.
import { loadSchemas, update } from "fieldlens";
import { createRandom } from "../harness/random.mjs";
import { createDefinition, installDefinitions, Tally } from "./server.mjs";
import { FORMAT_SAMPLES, mutateString, PATTERNS } from "./strings.mjs";

const RULES_PER_DEFINITION = 100;
const text = { type: "string", maxLength: 80 };
const createListSchema = (items) => ({ type: "array", maxItems: 4, items });

/** The fields of `self`, each with its schema and sample values. */
const FIELDS = {
  count: [{ type: "integer" }, [0, 1, 2, -1, 7, 2 ** 53 - 1]],
  ratio: [{ type: "number" }, [0, 1, -2.5, 1e21, 0.00001, 123456789]],
  flag: [{ type: "boolean" }, [true, false]],
  name: [text, ["", "web", "a,b,c", " Aé ", "12", "1.5", "true", "a.b/c-", "aaa"]],
  optional: [{ ...text, nullable: true }, ["x", null, undefined]],
  port: [{ "x-kubernetes-int-or-string": true }, [80, "http"]],
  size: [text, ["1", "500m", "1000m", "1.5Gi", "2Ki", "1e3", "-1.5k", "0"]],
  version: [text, ["1.2.3", "1.0.0-rc.1+b", "v1.02", "0.10.0"]],
  address: [text, [...FORMAT_SAMPLES.ipv4, ...FORMAT_SAMPLES.ipv6]],
  network: [text, FORMAT_SAMPLES.cidr],
  link: [text, FORMAT_SAMPLES.uri],
  period: [text, FORMAT_SAMPLES.duration],
  timeout: [{ ...text, format: "duration" }, FORMAT_SAMPLES.duration],
  since: [{ ...text, format: "date-time" }, FORMAT_SAMPLES["date-time"]],
  day: [{ ...text, format: "date" }, FORMAT_SAMPLES.date],
  data: [{ ...text, format: "byte" }, ["YQ==", "YWJj"]],
  numbers: [createListSchema({ type: "integer" }), [[], [1], [3, 1, 2], [1, 1, 2]]],
  names: [createListSchema(text), [[], ["a"], ["b", "a"], ["a", "a", "web"]]],
  set: [{ ...createListSchema(text), "x-kubernetes-list-type": "set" }, [[], ["a", "b"], ["b", "a"]]],
  labels: [{ type: "object", maxProperties: 4, additionalProperties: text }, [{}, { a: "x" }, { a: "", web: "y" }]],
};
/** The fields whose samples are mutated. The others have formats that must stay valid for rules to run. */
const MUTATED_FIELDS = new Set(["size", "version", "address", "network", "link", "period"]);

/** For each type, its leaves and its productions, separated by `;`. `<type>` stands for an expression. */
const GRAMMAR = {
  bool: [
    "true; false; self.flag; has(self.optional); has(self.labels.a); type(self.port) == string; self.port == 80; self.port > 1",
    `!<bool>; (<bool> && <bool>); (<bool> || <bool>); (<int> < <int>); (<int> == <int>); (<double> >= <int>);
     (<string> <= <string>); (<string> != <string>); (<ints> == <ints>); (<strings> == <strings>); (<map> == <map>);
     (<int> in <ints>); (<string> in <strings>); (<string> in <map>); <string>.matches(<pattern>);
     <string>.contains(<string>); <string>.startsWith(<string>); <string>.endsWith(<string>); bool(<string>);
     <ints>.all(x, 6 / x > <int>); <ints>.exists(x, x == <int>); <strings>.exists_one(s, s == <string>);
     <ints>.all(i, x, i < x); <map>.exists(k, v, v == <string>); <ints>.existsOne(i, x, x > i); <ints>.isSorted();
     sets.contains(<strings>, <strings>); sets.intersects(<ints>, <ints>); sets.equivalent(<ints>, <ints>);
     <optional>.hasValue(); (<optional> == <optional>); (<duration> < <duration>); (<time> <= <time>);
     isQuantity(self.size); <quantity>.isInteger(); <quantity>.isLessThan(<quantity>); (<quantity> == quantity('1'));
     isSemver(self.version); isSemver(self.version, true); <semver>.isGreaterThan(<semver>); isURL(self.link);
     isIP(self.address); isCIDR(self.network); ip.isCanonical(self.address); <ip>.isLoopback(); <ip>.isGlobalUnicast();
     <ip>.isLinkLocalUnicast(); <ip>.isLinkLocalMulticast(); <cidr>.containsIP(<ip>); <cidr>.containsCIDR(self.network);
     format.dns1123Label().validate(<string>).hasValue(); format.dns1035LabelPrefix().validate(<string>).hasValue();
     format.qualifiedName().validate(<string>).hasValue(); format.labelValue().validate(<string>).hasValue()`,
  ],
  int: [
    "0; 1; 2; -1; self.count; size(self.data); self.labels.size()",
    `(<int> + <int>); (<int> - <int>); (<int> * <int>); (<int> / <int>); (<int> % <int>); (<bool> ? <int> : <int>);
     int(<double>); int(<string>); int(uint(<int>)); size(<string>); size(<ints>); <ints>[<int>]; <ints>.sum(); <ints>.min();
     <ints>.max(); <ints>.indexOf(<int>); <strings>.lastIndexOf(<string>); <string>.indexOf(<string>);
     <string>.indexOf(<string>, <int>); <string>.lastIndexOf(<string>); <string>.lastIndexOf(<string>, <int>);
     int(<time>); <time>.getFullYear(); <time>.getDayOfWeek(); <time>.getDayOfYear(); <time>.getHours('-08:00');
     <time>.getMilliseconds(); <duration>.getMinutes(); <duration>.getMilliseconds(); int(<duration>);
     <quantity>.asInteger(); sign(<quantity>); <quantity>.compareTo(<quantity>); <semver>.minor();
     <semver>.compareTo(<semver>); <ip>.family(); <cidr>.prefixLength(); <url>.getQuery()['k'].size()`,
  ],
  double: ["0.0; 1.5; self.ratio", "(<double> + <double>); (<double> / 3.0); double(<int>); double(<string>)"],
  string: [
    "''; 'a'; ','; self.name; self.optional",
    `(<string> + <string>); string(<int>); string(<double>); string(<bool>); string(<time>); string(<duration>);
     string(self.data); string(<ip>); string(<cidr>); <string>.lowerAscii(); <string>.upperAscii(); <string>.trim();
     <string>.charAt(<int>); <string>.substring(<int>); <string>.substring(<int>, <int>); strings.quote(<string>);
     <string>.replace(<string>, <string>); <string>.replace(<string>, <string>, <int>); <string>.find(<pattern>);
     <strings>.join(); <strings>.join(<string>); <strings>[<int>]; <map>[<string>]; <optional>.orValue(<string>);
     <optional>.value(); '%s is %d'.format([<string>, <int>]); <url>.getScheme(); <url>.getHost(); <url>.getHostname();
     <url>.getPort(); <url>.getEscapedPath()`,
  ],
  ints: [
    "[1, 2]; self.numbers",
    `[<int>, <int>]; (<ints> + <ints>); <ints>.map(x, x * <int>); <ints>.filter(x, x > <int>); <ints>.map(x, x > 1, -x);
     <ints>.transformList(i, x, i + x); <ints>.sort(); <ints>.reverse(); <ints>.distinct(); <ints>.slice(<int>, <int>);
     <ints>.sortBy(x, -x); [<ints>, <ints>].flatten(); lists.range(3)`,
  ],
  strings: [
    "['a', 'b']; self.names; self.set",
    "(<strings> + <strings>); <string>.split(<string>); <string>.split(',', <int>); <string>.findAll(<pattern>); [?<optional>]",
  ],
  map: ["{'a': 'x'}; self.labels", "{<string>: <string>}; <map>.transformMap(k, v, k + v); {?'a': <optional>}"],
  optional: [
    "self.?optional; self.labels.?a; self.names[?1]",
    `optional.of(<string>); optional.ofNonZeroValue(<string>); <optional>.or(<optional>); <map>[?<string>];
     <optional>.optMap(s, s + <string>); <optional>.optFlatMap(s, <map>[?s]); <strings>.first(); <strings>.last()`,
  ],
  duration: ["duration('1h'); self.timeout; duration(self.period)", "(<duration> + <duration>); (<time> - <time>)"],
  time: ["self.since; self.day", "(<time> + <duration>); (<time> - <duration>); timestamp(<int>)"],
  quantity: ["quantity(self.size); quantity('1k')", "<quantity>.add(<quantity>); <quantity>.sub(1)"],
  semver: ["semver(self.version); semver(self.version, true); semver('1.0.0')"],
  ip: ["ip(self.address)", "<cidr>.ip()"],
  cidr: ["cidr(self.network)", "<cidr>.masked()"],
  url: ["url(self.link)"],
  pattern: [PATTERNS.map((pattern) => `r'${pattern}'`).join("; ")],
};

function generateExpression(random, type, depth) {
  const [leaves, productions = leaves] = GRAMMAR[type];
  const template = random.pick((depth > 0 ? productions : leaves).split(/;\s+/));
  return template.replaceAll(/<(\w+)>/g, (_, operand) =>
    generateExpression(random, operand, random.between(0, depth - 1)),
  );
}

/** A rule that always fails: with an evaluation error, or with the value of its expression as the message. */
function generateRule(random, index) {
  const expression = generateExpression(random, random.pick(["bool", "bool", "int", "string"]), 3);
  const message = `rule-${index}`;
  return {
    rule: `[${expression}].size() == 0`,
    messageExpression: `string(${expression})`,
    message,
    fieldPath: `.r${index}`,
  };
}

/** Maps the index of each rule that failed to "error" or its message. */
function collectResults(causes, extractDetail) {
  const toEntry = ({ field, message }) =>
    field === "spec"
      ? [message.match(/rule-(\d+)$/)?.[1], "error"]
      : [field.slice("spec.r".length), extractDetail(message)];
  return new Map(causes.map(toEntry));
}

function generateSpec(random) {
  const generateField = ([name, [, samples]]) => {
    const value = random.pick(samples);
    return [name, MUTATED_FIELDS.has(name) ? mutateString(random, value) : value];
  };
  return Object.fromEntries(Object.entries(FIELDS).map(generateField));
}

async function compareResults(cluster, definition, schemas, spec, tally) {
  const { group, versions } = definition.spec;
  const body = { apiVersion: `${group}/v1`, kind: "Sample", metadata: { name: "sample" }, spec };
  const { json } = await cluster.request("POST", `/apis/${group}/v1/samples`, { body, query: { dryRun: "All" } });
  const expected = collectResults(json.details.causes, (message) =>
    message.replace(/^Invalid value: ("object": )?/, ""),
  );
  const actual = collectResults(
    update(null, body, { manager: "test", schemas, kubernetesVersion: cluster.kubernetesVersion }).causes,
    (message) => message,
  );
  const rules = versions[0].schema.openAPIV3Schema.properties.spec["x-kubernetes-validations"];
  for (const [index, result] of expected) {
    if (!actual.has(index)) tally.counts.unchecked++;
    else if (actual.get(index) === result) tally.counts.refused++;
    else {
      const source = rules[index].messageExpression;
      const inputs = Object.entries(spec).filter(([name]) => source.includes(`.${name}`));
      tally.mismatches.push(`${source} is ${actual.get(index)}, expected ${result}\n  ${JSON.stringify(inputs)}`);
    }
  }
}

export async function compareExpressions(cluster, { seed, definitionCount, objectCount }) {
  const random = createRandom("expressions", seed);
  const definitions = Array.from({ length: definitionCount }, (_, definitionIndex) => {
    const rules = Array.from({ length: RULES_PER_DEFINITION }, (_, index) => generateRule(random, index));
    const fields = Object.entries(FIELDS).map(([name, [schema]]) => [name, schema]);
    const properties = Object.fromEntries([...fields, ...rules.map((_, index) => [`r${index}`, text])]);
    const spec = { type: "object", properties, "x-kubernetes-validations": rules };
    return createDefinition(`expressions-${seed}-${definitionIndex}.example.com`, {
      v1: { type: "object", properties: { spec } },
    });
  });
  const tally = new Tally();
  for (const definition of await installDefinitions(cluster, definitions)) {
    const schemas = loadSchemas(definition);
    for (let index = 0; index < objectCount; index++) {
      await compareResults(cluster, definition, schemas, generateSpec(random), tally);
    }
  }
  return tally;
}
