use super::parser::{MAX_DEPTH, MAX_OPERATOR_COUNT};
use super::*;
use crate::syntax::one_document;
use crate::value::Arena;

const SCHEMA: &str = "{type: object, properties: {
    name: {type: string}, namespace: {type: string}, x-y: {type: integer}, absent: {type: string},
    ratio: {type: number}, port: {x-kubernetes-int-or-string: true}, none: {type: string, nullable: true},
    timeout: {type: string, format: duration}, since: {type: string, format: date-time},
    list: {type: array, items: {type: integer}},
    set: {type: array, x-kubernetes-list-type: set, items: {type: string}},
    labels: {type: object, additionalProperties: {type: string}}}}";
const OBJECT: &str = "{name: web, namespace: prod, x-y: 1, ratio: 2, port: http, none: null, timeout: 1d,
    since: '2024-02-29T10:00:00Z', list: [3, 1, 2], set: [a, b], labels: {a: x, b: y2}}";

fn evaluate(source: &str) -> Result<bool, EvaluationError> {
    let arena = Arena::new();
    let [schema, value] = [SCHEMA, OBJECT].map(|text| one_document(&arena, text).unwrap());
    let schema = Structural::compile(&arena, schema);
    let bindings = Bindings { schema, value, old_value: Some(value), old_self_type: OldSelfType::Required };
    Program::compile(source)?.evaluate_bool(bindings, &mut Budget::default())
}

fn assert_all_true(sources: &[&str]) {
    for source in sources {
        assert_eq!(evaluate(source), Ok(true), "{source}");
        assert_eq!(evaluate(&format!("!({source})")), Ok(false), "{source}");
    }
}

fn assert_unsupported(source: &str) {
    let result = evaluate(source);
    assert!(matches!(result, Err(EvaluationError::Unsupported(_))), "{result:?} for {source:.100}");
}

#[test]
fn values_have_the_types_of_their_schema() {
    assert_all_true(&[
        "self.__namespace__ == self.namespace && self.x__dash__y == 1",
        "has(self.name) && !has(self.absent) && !has(self.none) && has(oldSelf.labels.a)",
        "type(self.ratio) == double && type(self.port) == string && type(self.list) == list",
        "self.timeout == duration('24h') && type(self.timeout) == google.protobuf.Duration",
        "self.since + self.timeout == timestamp('2024-03-01T12:00:00+02:00') && self.since.getMonth() == 1",
        "self == oldSelf",
    ]);
}

#[test]
fn collections_compare_with_literals_on_either_side() {
    assert_all_true(&[
        "self.list == [3, 1, 2] && [3, 1, 2] == self.list && self.list != [1, 2, 3]",
        "self.set == ['b', 'a'] && ['b', 'a'] != self.set && self.set + ['c', 'a'] == ['c', 'b', 'a']",
        "self.labels == {'a': 'x', 'b': 'y2'} && {'a': 'x', 'b': 'y2'} == self.labels",
        "self.list in [[3, 1, 2]] && optional.of([3, 1, 2]) == self.?list",
    ]);
}

#[test]
fn expands_kubernetes_macros() {
    assert_all_true(&[
        "self.labels.all(key, value, self.labels[key] == value) && self.list.exists(i, item, i == item)",
        "self.list.existsOne(i, item, item > 2) && self.list.transformList(i, item, i > 0, item * i) == [1, 4]",
        "self.labels.transformMap(key, value, size(value)) == {'a': 1, 'b': 2}",
        "self.labels.transformMapEntry(key, value, key == 'a', {value: key}) == {'x': 'a'}",
        "self.list.sortBy(item, -item) == [3, 2, 1]",
        "self.?name.optMap(name, size(name)).value() == 3 && !self.?name.optFlatMap(name, self.?absent).hasValue()",
        "self.?name.orValue(self.absent) == 'web' && self.?absent.or(self.?name).value() == 'web'",
    ]);
}

#[test]
fn calls_kubernetes_libraries() {
    assert_all_true(&[
        "!self.list.isSorted() && self.list.sum() == 6 && self.list.min() == 1 && self.list.indexOf(2) == 2",
        "'a1 b22'.find('[0-9]+') == '1' && 'a1 b22'.findAll('[0-9]+') == ['1', '22'] && 'web'.matches(self.name)",
        "url('https://[::1]:80/a b?k=1&k=2').getHostname() == '::1' && url('/a b').getEscapedPath() == '/a%20b'",
        "url('/?k=1&k=2').getQuery() == {'k': ['1', '2']} && !isURL('example.com')",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('1.5k').add(1).asInteger() == 1501",
        "quantity('1000m') == quantity('1') && !quantity('1000m').isInteger() && !isQuantity('1GB')",
        "cidr('10.0.0.0/8').containsIP('10.1.1.1') && ip('::1').family() == 6",
        "semver('1.0.0-rc.1').isLessThan(semver('v1.00', true)) && !isSemver('v1.0.0')",
        "!format.dns1123Label().validate(self.name).hasValue() && format.named('uuid').value().validate('').hasValue()",
        "''.indexOf('a', 0) == -1 && 'aba'.lastIndexOf('a', 3) == -1 && 'aba'.indexOf('a', 1) == 2",
        "string(timestamp('2024-01-01T00:00:00.5+05:30') + duration('1h')) == '2024-01-01T01:00:00.5+05:30'",
        "sets.contains(self.set, ['a']) && 'a,b'.split(',').join('-').replace('-', '') == 'ab'",
    ]);
}

#[test]
fn language_errors_fail_unless_absorbed() {
    for source in ["self.absent == ''", "self.list[3] == 0", "1 / 0 == 0", "self.port < 1", "quantity('x').isInteger()"]
    {
        assert!(matches!(evaluate(source), Err(EvaluationError::Failed(_))), "{source}");
        assert_eq!(evaluate(&format!("{source} || true")), Ok(true), "{source}");
    }
}

#[test]
fn unknown_features_are_unsupported() {
    assert_unsupported("self.absent == '' || futureFunction(self)");
    assert_unsupported("self.since.getHours('Europe/Paris') == 0 || false");
    assert_unsupported("self.name ==");
    assert_unsupported("self.name");
}

#[test]
fn nesting_is_limited() {
    let chains =
        [("[", "]"), ("f(", ")"), ("", " + 1"), ("", ".f()"), ("", "[0]"), ("true ? 1 : ", ""), ("", ".all(a, a)")];
    for ((prefix, suffix), count) in itertools::iproduct!(chains, [MAX_OPERATOR_COUNT, 100_000]) {
        assert_unsupported(&format!("{}self{}", prefix.repeat(count), suffix.repeat(count)));
    }
    let deepest_chain = format!("self.name{} == 'web'", ".trim()".repeat(usize::from(MAX_DEPTH) - 3));
    assert_eq!(evaluate(&deepest_chain), Ok(true));
}

#[test]
fn time_and_memory_are_limited() {
    assert_unsupported(&format!("size([self.name]{}) > 0", ".map(s, s + s + s + s)".repeat(16)));
    assert_unsupported(&format!("size([1]{}) > 0", ".map(l, [l, l, l, l])".repeat(20)));
    assert_unsupported(&format!("size([self.name]{}) > 0", ".map(s, s.replace('', s))".repeat(8)));
    assert_unsupported("size(lists.range(1000000000)) > 0");
    assert_unsupported("lists.range(90000).all(a, lists.range(90000).all(b, true))");
    assert_unsupported("size(lists.range(90000).distinct()) > 0");
}
