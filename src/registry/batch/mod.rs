//! The `batch` API group.

mod cron_job;
mod job;
mod job_spec;
mod job_status;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[("CronJob", &cron_job::CronJobStrategy), ("Job", &job::JobStrategy)];
