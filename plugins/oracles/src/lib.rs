//! The built-in oracles.

mod arithmetic;
mod console_error;
mod dead_control;
mod http_error;
mod rules;
mod user_expectation;

explore_sdk::plugin!(oracles: [
    arithmetic::Arithmetic,
    console_error::ConsoleError,
    dead_control::DeadControl,
    http_error::HttpError,
    rules::Rules,
    user_expectation::UserExpectation,
]);
