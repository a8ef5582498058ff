//! The built-in oracles.
//!
//! Each rule has a file with its explanation and its logic, and cases in `tests/`. An oracle with several rules is a
//! folder, whose `mod.rs` picks the rules that apply to a step.

mod access_control;
mod api;
mod api_ui;
mod arithmetic;
mod console_error;
mod cross_view;
mod dead_control;
mod error_text;
mod http_error;
mod looks;
mod record_integrity;
mod round_trip;
mod rules;
mod sort_filter;
mod stuck;
mod user_expectation;

explore_sdk::plugin!(oracles: [
    access_control::AccessControl,
    api::ContentType,
    api::Contract,
    api::ErrorEnvelope,
    api::Idempotency,
    api::Pagination,
    api::SensitiveData,
    api::StatusSemantics,
    api_ui::ApiUi,
    arithmetic::Arithmetic,
    console_error::ConsoleError,
    cross_view::CrossView,
    dead_control::DeadControl,
    error_text::ErrorText,
    http_error::HttpError,
    looks::Accessibility,
    looks::Layout,
    looks::Spelling,
    record_integrity::RecordIntegrity,
    round_trip::RoundTrip,
    rules::Rules,
    sort_filter::SortFilter,
    stuck::Stuck,
    user_expectation::UserExpectation,
]);
