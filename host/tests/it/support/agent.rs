//! A bare MCP client, on the server's standard input and output.

use super::{Workspace, assert_has};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

pub struct Agent {
    pub server: Child,
    output: BufReader<ChildStdout>,
    pub session: String,
    /// The whole result of the latest call, and the notifications so far.
    pub result: Value,
    pub notifications: Vec<Value>,
}

impl Agent {
    pub fn connect(workspace: &Workspace) -> Self {
        let mut server = workspace
            .command(&["mcp"])
            .envs(workspace.own_home())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut agent = Self { server, output, session: String::new(), result: Value::Null, notifications: Vec::new() };
        let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        agent.request("initialize", client);
        agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        agent
    }

    pub fn start(workspace: &Workspace, arguments: Value) -> Self {
        let mut agent = Self::connect(workspace);
        agent.begin(arguments);
        agent
    }

    #[track_caller]
    pub fn begin(&mut self, arguments: Value) -> String {
        let reply = self.call("start_exploration", arguments);
        assert_has(&reply, "**Session ID:**");
        self.session = reply.split_whitespace().nth(2).unwrap().into();
        reply
    }

    pub fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> &Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        loop {
            let message: Value = serde_json::from_str(&(&mut self.output).lines().next().unwrap().unwrap()).unwrap();
            if message.get("id").is_some() {
                self.result = message["result"].clone();
                return &self.result;
            }
            self.notifications.push(message);
        }
    }

    /// Returns the reply's text.
    pub fn call(&mut self, tool: &str, mut arguments: Value) -> String {
        arguments.as_object_mut().unwrap().entry("session_id").or_insert(json!(self.session));
        let call = json!({ "name": tool, "arguments": arguments, "_meta": { "progressToken": "p" } });
        self.request("tools/call", call)["content"][0]["text"].as_str().unwrap().into()
    }

    pub fn act(&mut self, arguments: Value) -> String {
        self.call("explore_action", arguments)
    }

    /// A step, or a list of them, that must work.
    #[track_caller]
    pub fn step(&mut self, step: Value) -> String {
        let key = if step.is_array() { "browser_steps" } else { "browser_step" };
        let reply = self.act(json!({ key: step, "screenshot": false, "why": "the test says so", "timeout_ms": 3000 }));
        assert!(!reply.contains("**Error") && !self.has_failed(), "{step}: {reply}");
        reply
    }

    #[track_caller]
    pub fn assert(&mut self, assertion: Value) {
        let reply = self.act(json!({ "browser_assertion": assertion }));
        assert!(reply.starts_with("**[PASS]**"), "{assertion}: {reply}");
    }

    pub fn has_failed(&self) -> bool {
        self.result["isError"] == true
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        // This closes its standard input.
        let _ = self.server.wait();
    }
}
