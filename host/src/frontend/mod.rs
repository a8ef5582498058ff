//! The ways in: the command line, MCP, QA plans and plugin authoring.

mod authoring;
pub mod cli;
mod mcp;
mod qa;
