//! A finding in the forms that other tools take.

pub mod curl;
