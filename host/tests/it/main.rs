//! One binary for all integration tests, since each binary takes long to link.

mod access;
mod api;
mod authoring;
mod bounds;
mod browser;
mod builtins;
mod charters;
mod conditions;
mod demo;
mod forms;
mod languages;
mod layers;
mod lenses;
mod login;
mod mcp;
mod memory;
mod network;
mod pages;
mod policies;
mod qa;
mod results;
mod sandbox;
mod scale;
mod secrets;
mod support;
