//! One binary for all integration tests, since each binary takes long to link.

mod authoring;
mod bounds;
mod builtins;
mod charters;
mod conditions;
mod decisions;
mod demo;
mod languages;
mod login;
mod memory;
mod network;
mod pages;
mod policies;
mod sandbox;
mod support;
