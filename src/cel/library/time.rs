//! CEL's timestamps and durations. The crate's own need its `chrono` feature, which embeds the time zone database.

use super::declaration::{CallResult, Registration, create_error, declare_overloads, downcast, impl_val};
use crate::cel::budget::abort;
use crate::formats::parse_go_duration;
use crate::timestamp::{parse_offset, parse_timestamp};
use cel::common::traits::{Adder, Comparer, Subtractor, Zeroer};
use cel::common::types::{CelInt, CelString, DURATION_TYPE, TIMESTAMP_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{Env, ExecutionError};
use jiff::SignedDuration;
use jiff::civil::{DateTime, datetime};
use std::cmp::Ordering;

const UNIX_EPOCH: DateTime = datetime(1970, 1, 1, 0, 0, 0, 0);
const MIN_TIMESTAMP: DateTime = datetime(1, 1, 1, 0, 0, 0, 0);

/// A time in UTC, and the offset that it was written with, which affects only its conversion to a string.
#[derive(Clone, Copy, Debug)]
pub struct CelTimestamp(DateTime, SignedDuration);

impl PartialEq for CelTimestamp {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// A count of nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CelDuration(pub i64);

macro_rules! impl_temporal_val {
    ($type:ty, $cel_type:expr, $zero:expr) => {
        impl_val! { $type, $cel_type,
            fn as_comparer(&self) -> Option<&dyn Comparer> {
                Some(self)
            }

            fn as_zeroer(&self) -> Option<&dyn Zeroer> {
                Some(self)
            }

            fn as_adder<'b, 'v>(&'b self) -> Option<&'b (dyn Adder + 'v)> where Self: 'v {
                Some(self)
            }

            fn as_subtractor<'b, 'v>(&'b self) -> Option<&'b (dyn Subtractor + 'v)> where Self: 'v {
                Some(self)
            }
        }

        impl Comparer for $type {
            fn compare(&self, other: &dyn Val) -> Result<Ordering, ExecutionError> {
                // `sum()` of an empty list of durations is an int here, so a mismatch does not prove an error.
                let other =
                    other.downcast_ref::<Self>().ok_or_else(|| abort("a time is compared with another type"))?;
                Ok(self.0.cmp(&other.0))
            }
        }

        impl Zeroer for $type {
            fn is_zero_value(&self) -> bool {
                self.0 == $zero
            }
        }
    };
}

impl_temporal_val!(CelTimestamp, TIMESTAMP_TYPE, MIN_TIMESTAMP);
impl_temporal_val!(CelDuration, DURATION_TYPE, 0);

impl CelTimestamp {
    pub fn from_utc(time: DateTime) -> Self {
        Self(time, SignedDuration::ZERO)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let utc = parse_timestamp(text).filter(|&time| time >= MIN_TIMESTAMP)?;
        Some(Self(utc, parse_offset(&text[text.len() - "+00:00".len()..]).unwrap_or_default()))
    }

    fn format_rfc3339(self) -> String {
        let (local, minutes) = (self.0.saturating_add(self.1), self.1.as_mins().abs());
        match self.1.signum() {
            0 => format!("{local}Z"),
            sign => format!("{local}{}{:02}:{:02}", if sign < 0 { '-' } else { '+' }, minutes / 60, minutes % 60),
        }
    }

    fn shift(self, duration: SignedDuration) -> Result<Self, ExecutionError> {
        let shifted = self.0.checked_add(duration).ok().filter(|&time| time >= MIN_TIMESTAMP);
        shifted.map(|time| Self(time, self.1)).ok_or_else(|| create_error("timestamp overflow"))
    }

    fn to_time_zone(self, zone: &str) -> Result<DateTime, ExecutionError> {
        let offset = if zone == "UTC" { Some(SignedDuration::ZERO) } else { parse_offset(zone) };
        offset
            .and_then(|offset| self.0.checked_add(offset).ok())
            .ok_or_else(|| abort("named time zones are not supported"))
    }
}

impl CelDuration {
    fn new(duration: SignedDuration) -> Result<Self, ExecutionError> {
        i64::try_from(duration.as_nanos()).map(Self).map_err(|_| create_error("duration overflow"))
    }

    fn to_signed(self) -> SignedDuration {
        SignedDuration::from_nanos(self.0)
    }
}

impl Adder for CelTimestamp {
    fn add<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> CallResult<'b, 'v>
    where
        Self: 'v,
    {
        Ok(CowVal::owned(self.shift(downcast::<CelDuration>(other)?.to_signed())?))
    }
}

impl Subtractor for CelTimestamp {
    fn sub<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> CallResult<'b, 'v>
    where
        Self: 'v,
    {
        Ok(match other.downcast_ref::<Self>() {
            Some(earlier) => CowVal::owned(CelDuration::new(self.0.duration_since(earlier.0))?),
            None => CowVal::owned(self.shift(-downcast::<CelDuration>(other)?.to_signed())?),
        })
    }
}

impl Adder for CelDuration {
    fn add<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> CallResult<'b, 'v>
    where
        Self: 'v,
    {
        Ok(match other.downcast_ref::<CelTimestamp>() {
            Some(timestamp) => CowVal::owned(timestamp.shift(self.to_signed())?),
            None => CowVal::owned(Self::new(self.to_signed() + downcast::<Self>(other)?.to_signed())?),
        })
    }
}

impl Subtractor for CelDuration {
    fn sub<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> CallResult<'b, 'v>
    where
        Self: 'v,
    {
        Ok(CowVal::owned(Self::new(self.to_signed() - downcast::<Self>(other)?.to_signed())?))
    }
}

/// Declares accessors of a timestamp, each with and without a time zone argument.
macro_rules! declare_accessors {
    ($environment:expr; $($name:literal => $accessor:expr;)+) => {
        declare_overloads! { $environment; $(
            member $name(time: CelTimestamp) => get_component(time.0, $accessor);
            member $name(time: CelTimestamp, zone: CelString) => get_component(time.to_time_zone(zone)?, $accessor);
        )+}
    };
}

fn get_component(time: DateTime, accessor: fn(DateTime) -> i16) -> CelInt {
    CelInt::from(i64::from(accessor(time)))
}

pub fn register(environment: &mut Env) -> Registration {
    environment.add_type(TIMESTAMP_TYPE)?;
    environment.add_type(DURATION_TYPE)?;
    declare_overloads! { environment;
        global "timestamp"(time: CelTimestamp) => *time;
        global "timestamp"(text: CelString) => CelTimestamp::parse(text).ok_or_else(|| create_error("invalid timestamp"))?;
        global "timestamp"(seconds: CelInt) => CelTimestamp::from_utc(UNIX_EPOCH).shift(SignedDuration::from_secs(**seconds))?;
        global "int"(time: CelTimestamp) => {
            CelInt::from(time.0.duration_since(UNIX_EPOCH).as_nanos().div_euclid(1_000_000_000) as i64)
        };
        global "string"(time: CelTimestamp) => CelString::from(time.format_rfc3339());
        global "duration"(duration: CelDuration) => *duration;
        global "duration"(text: CelString) => {
            CelDuration(parse_go_duration(text).ok_or_else(|| create_error("invalid duration"))?)
        };
        global "int"(duration: CelDuration) => CelInt::from(duration.0);
        global "string"(duration: CelDuration) => CelString::from(format!("{}s", duration.to_signed().as_secs_f64()));
        member "getHours"(duration: CelDuration) => CelInt::from(duration.to_signed().as_hours());
        member "getMinutes"(duration: CelDuration) => CelInt::from(duration.to_signed().as_mins());
        member "getSeconds"(duration: CelDuration) => CelInt::from(duration.to_signed().as_secs());
        member "getMilliseconds"(duration: CelDuration) => CelInt::from(duration.0 / 1_000_000);
    }
    declare_accessors! { environment;
        "getFullYear" => DateTime::year;
        "getMonth" => |time| i16::from(time.month()) - 1;
        "getDate" => |time| time.day().into();
        "getDayOfMonth" => |time| i16::from(time.day()) - 1;
        "getDayOfYear" => |time| time.day_of_year() - 1;
        "getDayOfWeek" => |time| time.weekday().to_sunday_zero_offset().into();
        "getHours" => |time| time.hour().into();
        "getMinutes" => |time| time.minute().into();
        "getSeconds" => |time| time.second().into();
        "getMilliseconds" => DateTime::millisecond;
    }
    Ok(())
}
