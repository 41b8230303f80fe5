//! The functions that lowering inserts. Their names cannot be written in an expression.

use super::declaration::{CallResult, Registration, downcast, global};
use crate::cel::budget::{BYTES_PER_UNIT, ELEMENT_COST, abort, charge, get_copy_cost};
use crate::cel::collections::{are_equal, get_length, iterate};
use cel::common::functions::Function;
use cel::common::types::{CelBool, CelDouble, CelInt, CelList, CelMap, CelString, DYN_TYPE, Kind};
use cel::common::value::{CowVal, Val};
use cel::{Env, ExecutionError};

/// `@call(name, arguments...)` charges the cost model of the function `name`, then calls it.
pub const CALL: &str = "@call";
/// `@chargeCopy(value)` returns `value`.
pub const CHARGE_COPY: &str = "@chargeCopy";
/// `@chargeLoop(range, iteration_cost)` returns `range`.
pub const CHARGE_LOOP: &str = "@chargeLoop";
/// `@chargeRange(length)` returns `length`, the argument of `lists.range`.
pub const CHARGE_RANGE: &str = "@chargeRange";
pub const COMPILE_PATTERN: &str = "@compilePattern";
pub const EQUALS: &str = "@equals";
/// `@formatDouble(value)` converts a double to a string as the server does, and returns any other value as it is.
pub const FORMAT_DOUBLE: &str = "@formatDouble";
pub const IN: &str = "@contains";

const MAX_ARGUMENT_COUNT: usize = 4;
/// Exhausts the budget before the crate's limit on the length of a range, which the server may not have.
const RANGE_ITEM_COST: u64 = 10;

/// Returns the worst-case cost of a call from its arguments, of which the first is any receiver.
type CostModel = fn(&[CowVal<'_, '_>]) -> Result<u64, ExecutionError>;

/// Returns the cost model of a function whose time or result can be more than linear in its arguments.
pub fn find_cost_model(function: &str) -> Option<CostModel> {
    Some(match function {
        "distinct" => |arguments| estimate_pairwise_cost(&*arguments[0], &*arguments[0]),
        "sets.contains" | "sets.equivalent" | "sets.intersects" => {
            |arguments| estimate_pairwise_cost(&*arguments[0], &*arguments[arguments.len() - 1])
        }
        "indexOf" | "lastIndexOf" | "join" => |arguments| Ok(estimate_product_cost(arguments, 1)),
        "replace" => |arguments| Ok(estimate_product_cost(arguments, 2)),
        "split" => |arguments| Ok(get_copy_cost(&*arguments[0]) * BYTES_PER_UNIT * ELEMENT_COST),
        _ => return None,
    })
}

/// The cost of reading or copying the argument at `index` once for each element of the receiver.
fn estimate_product_cost(arguments: &[CowVal<'_, '_>], index: usize) -> u64 {
    let argument_cost = arguments.get(index).map_or(0, |argument| get_copy_cost(&**argument));
    (get_length(&*arguments[0]) as u64).saturating_mul(1 + argument_cost)
}

/// The cost of comparing each item of `left` with each item of `right`.
fn estimate_pairwise_cost(left: &dyn Val, right: &dyn Val) -> Result<u64, ExecutionError> {
    // The crate compares these items with its own equality, which is wrong between its collections and views.
    let is_library_collection =
        |item: &dyn Val| item.downcast_ref::<CelList>().is_some() || item.downcast_ref::<CelMap>().is_some();
    let is_view =
        |item: &dyn Val| matches!(item.get_type().kind(), Kind::List | Kind::Map) && !is_library_collection(item);
    let any_item = |predicate: &dyn Fn(&dyn Val) -> bool| iterate(left).any(predicate) || iterate(right).any(predicate);
    if any_item(&is_library_collection) && any_item(&is_view) {
        return Err(abort("set operations on nested literals are not supported"));
    }
    Ok((get_length(left) as u64).saturating_mul(get_copy_cost(right)) / ELEMENT_COST)
}

/// `call` implements [`CALL`].
pub fn register(environment: &mut Env, call: Function) -> Registration {
    global(environment, CHARGE_COPY, &[&DYN_TYPE], |mut arguments| {
        charge(get_copy_cost(&*arguments[0]))?;
        Ok(arguments.swap_remove(0))
    })?;
    global(environment, CHARGE_LOOP, &[&DYN_TYPE, &DYN_TYPE], |mut arguments| {
        let iteration_cost = downcast::<CelInt>(&*arguments[1])?.inner().cast_unsigned();
        charge(iteration_cost.saturating_mul(get_length(&*arguments[0]) as u64))?;
        Ok(arguments.swap_remove(0))
    })?;
    global(environment, CHARGE_RANGE, &[&DYN_TYPE], |mut arguments| {
        let length = *downcast::<CelInt>(&*arguments[0])?.inner();
        charge(u64::try_from(length).unwrap_or(0).saturating_mul(RANGE_ITEM_COST))?;
        Ok(arguments.swap_remove(0))
    })?;
    global(environment, EQUALS, &[&DYN_TYPE, &DYN_TYPE], |arguments| {
        Ok(CowVal::owned(CelBool::from(are_equal(&*arguments[0], &*arguments[1]))))
    })?;
    global(environment, FORMAT_DOUBLE, &[&DYN_TYPE], |mut arguments| {
        let text = arguments[0].downcast_ref::<CelDouble>().map(|number| format_double(*number.inner()));
        Ok(text.map_or_else(|| arguments.swap_remove(0), |text| CowVal::owned(CelString::from(text))))
    })?;
    global(environment, IN, &[&DYN_TYPE, &DYN_TYPE], contains)?;
    for argument_count in 1..=MAX_ARGUMENT_COUNT {
        global(environment, CALL, &vec![&DYN_TYPE; 1 + argument_count], call)?;
    }
    Ok(())
}

/// Go's `%g`: the shortest digits, with an exponent of at least two digits outside the range from 1e-4 to 1e6.
fn format_double(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent @ (..-4 | 6..))) => format!("{digits}e{exponent:+03}"),
        None if number.is_infinite() => format!("{}Inf", if number < 0.0 { '-' } else { '+' }),
        _ => number.to_string(),
    }
}

fn contains<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> CallResult<'b, 'v> {
    let (value, collection) = (&*arguments[0], &*arguments[1]);
    let is_member = match collection.as_container() {
        Some(_) if collection.downcast_ref::<CelList>().is_some() => {
            iterate(collection).any(|item| are_equal(value, item))
        }
        Some(container) => container.contains(value)?,
        None => return Err(abort("the right operand of `in` is not a list or map")),
    };
    Ok(CowVal::owned(CelBool::from(is_member)))
}

/// The implementation of [`CALL`], for the functions of `environment`.
pub fn call_with_cost<'b, 'v>(environment: &Env, mut arguments: Vec<CowVal<'b, 'v>>) -> CallResult<'b, 'v> {
    let name = arguments.remove(0);
    let name = downcast::<CelString>(&*name)?.inner();
    let is_member = !name.contains('.');
    let overload = environment.function(name).and_then(|function| function.find_overload(is_member, &arguments));
    let (function, estimate_cost) =
        overload.zip(find_cost_model(name)).ok_or_else(|| abort("a function has no overload for its arguments"))?;
    charge(estimate_cost(&arguments)?)?;
    if matches!(name, "indexOf" | "lastIndexOf") && is_search_past_end(&arguments)? {
        return Ok(CowVal::owned(CelInt::from(-1)));
    }
    function(arguments)
}

/// Returns true for a search that starts past the last character. The server finds nothing, where the crate fails.
fn is_search_past_end(arguments: &[CowVal<'_, '_>]) -> Result<bool, ExecutionError> {
    let [text, substring, offset] = arguments else { return Ok(false) };
    let (length, offset) = (get_length(&**text) as i64, *downcast::<CelInt>(&**offset)?.inner());
    match get_length(&**substring) {
        0 if !(0..=length).contains(&offset) => Err(abort("a search for an empty string starts out of range")),
        0 => Ok(false),
        _ => Ok(offset >= length),
    }
}
