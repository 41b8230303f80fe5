//! Kubernetes' list library, and `first` and `last` from CEL's optional library.

use super::declaration::{CallResult, Registration, create_error, member};
use crate::cel::budget::abort;
use crate::cel::collections::{are_equal, iterate};
use cel::common::types::{CelBool, CelInt, CelOptional, DYN_TYPE, Kind, LIST_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{Env, ExecutionError};
use std::cmp::Ordering;

pub fn register(environment: &mut Env) -> Registration {
    member(environment, "isSorted", &[&LIST_TYPE], |arguments| is_sorted(&*arguments[0]))?;
    member(environment, "sum", &[&LIST_TYPE], |arguments| sum_items(&*arguments[0]))?;
    member(environment, "min", &[&LIST_TYPE], |arguments| find_extreme(&*arguments[0], Ordering::Less))?;
    member(environment, "max", &[&LIST_TYPE], |arguments| find_extreme(&*arguments[0], Ordering::Greater))?;
    member(environment, "first", &[&LIST_TYPE], |arguments| to_optional(iterate(&*arguments[0]).next()))?;
    member(environment, "last", &[&LIST_TYPE], |arguments| to_optional(iterate(&*arguments[0]).last()))?;
    member(environment, "indexOf", &[&LIST_TYPE, &DYN_TYPE], |arguments| {
        Ok(CowVal::owned(CelInt::from(find_indexes(&*arguments[0], &*arguments[1]).next().unwrap_or(-1))))
    })?;
    member(environment, "lastIndexOf", &[&LIST_TYPE, &DYN_TYPE], |arguments| {
        Ok(CowVal::owned(CelInt::from(find_indexes(&*arguments[0], &*arguments[1]).last().unwrap_or(-1))))
    })?;
    member(environment, "includes", &[&DYN_TYPE, &DYN_TYPE], |arguments| {
        let (target, value) = (&*arguments[0], &*arguments[1]);
        let is_included = match target.get_type().kind() {
            Kind::List => find_indexes(target, value).next().is_some(),
            _ => are_equal(target, value),
        };
        Ok(CowVal::owned(CelBool::from(is_included)))
    })
}

fn compare(left: &dyn Val, right: &dyn Val) -> Result<Ordering, ExecutionError> {
    left.as_comparer().ok_or_else(|| abort("the items of a list are not comparable"))?.compare(right)
}

fn is_sorted<'b, 'v>(list: &(dyn Val + 'v)) -> CallResult<'b, 'v> {
    for (item, next) in iterate(list).zip(iterate(list).skip(1)) {
        if compare(item, next)?.is_gt() {
            return Ok(CowVal::owned(CelBool::from(false)));
        }
    }
    Ok(CowVal::owned(CelBool::from(true)))
}

/// The sum of an empty list is the int 0, since its item type is not known at run time.
fn sum_items<'b, 'v>(list: &(dyn Val + 'v)) -> CallResult<'b, 'v> {
    let mut items = iterate(list);
    let mut sum = items.next().map_or_else(|| Box::new(CelInt::from(0)), Val::clone_as_boxed);
    for item in items {
        let adder = sum.as_adder().filter(|_| sum.as_sizer().is_none());
        sum = adder.ok_or_else(|| abort("the items of a list are not summable"))?.add(item)?.into_owned();
    }
    Ok(CowVal::Owned(sum))
}

/// Returns the first item that no other item precedes in the direction of `ordering`.
fn find_extreme<'b, 'v>(list: &(dyn Val + 'v), ordering: Ordering) -> CallResult<'b, 'v> {
    let mut items = iterate(list);
    let mut extreme = items.next().ok_or_else(|| create_error("min or max called on an empty list"))?;
    for item in items {
        if compare(item, extreme)? == ordering {
            extreme = item;
        }
    }
    Ok(CowVal::Owned(extreme.clone_as_boxed()))
}

fn find_indexes<'b, 'v>(list: &'b (dyn Val + 'v), value: &'b (dyn Val + 'v)) -> impl Iterator<Item = i64> {
    iterate(list).zip(0..).filter(move |&(item, _)| are_equal(item, value)).map(|(_, index)| index)
}

fn to_optional<'b, 'v>(item: Option<&(dyn Val + 'v)>) -> CallResult<'b, 'v> {
    Ok(CowVal::owned(item.map_or_else(CelOptional::none, |item| CelOptional::of(item.clone_as_boxed()))))
}
