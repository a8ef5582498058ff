# Written by hand, since generated schemas of the steps would take several times the room in an agent's context.

- name: start_exploration
  description: >-
    Start a session, and get its id. It ends after 15 idle minutes. With a charter, the target is opened and signed in
    to, its bounds and max_steps hold, each action needs a why, and a log, findings and a report are written.
  inputSchema:
    type: object
    properties:
      env_name: &env_name { type: string, description: Load .aqua/environments/NAME.json }
      environment: &environment
        type: object
        additionalProperties: { type: string }
        description: "Variable overrides. Any text in a step may use {{name}} and {{totp:name}}"
      qa_plan_id: &plan { type: string, description: A saved plan, for its default variables }
      version: &version { type: integer, description: "Of the plan. Default: the latest" }
      viewport: { type: string, enum: [pc, mobile] }
      charter:
        anyOf: [{ type: string }, { type: object }]
        description: "A file, YAML text, or an object: {target, goal, scope, oracles, out_of_bounds, max_steps}"
      screenshot: { type: boolean, description: "Whether replies have one. Default: true" }

- name: explore_action
  description: >-
    Take exactly one of browser_step, browser_steps, http_request and browser_assertion. A browser action waits for the
    page to settle, and returns what changed, errors, what the oracles saw, a pruned DOM with a unique selector on each
    control, and a screenshot. Selectors: CSS (also :has-text(), :text(), :visible), text=Save, text="Save",
    role=button[name="Save"], internal:label="Email"i, xpath=, id=, a >> b, >> nth=0.
  inputSchema:
    type: object
    required: [session_id]
    properties:
      session_id: &session { type: string }
      browser_step:
        type: object
        description: >-
          One key; S is a selector. {goto: URL}; {click | double_click | hover | focus | check | uncheck | scroll |
          wait_for_selector | switch_to_frame: S}; {type: {selector, text, finish?}}, where finish ends a tag or picks a
          suggestion, and a date is YYYY-MM-DD; {select_option: {selector, value}} on any list; {drag: {selector, to}};
          {press: {selector, key}}; {upload_file: {selector, path}}; {wait_for_url: TEXT}; {set_header: {NAME: VALUE}};
          {screenshot: NAME}; {open_tab: URL}; {back | forward | reload | switch_tab | close_tab | switch_to_main_frame:
          true}; {on_dialog: {accept, text?}} for later dialogs, which are accepted by default
      browser_steps: { type: array, items: { type: object }, description: In order until one fails. Returns the last state }
      http_request:
        type: object
        description: >-
          {method, url, headers?, body?, auth?, timeout?, poll?}. It shares no cookies with the browser. body: any JSON,
          a string, {type: json | text, value}, {type: form, fields}, {type: multipart, fields?, files?: [{name, path |
          content | content_base64, filename?, content_type?}]}, {type: binary, path | content_base64} or {type:
          graphql, query, variables?}. auth: {type: basic, username, password} or {type: bearer, token}. poll: {until:
          {type: status_code | json_path, path?, expected}, interval_ms?, timeout_ms?}
      browser_assertion:
        type: object
        description: >-
          One look, which changes nothing. {type, …}: element_text (selector, contains?), element_visible,
          element_not_visible (selector), element_count (selector, expected), element_attribute (selector, attribute,
          expected), url_contains, title (expected), cookie_exists (name), cookie_value (name, expected, match?: exact |
          contains), localstorage_exists (key), localstorage_value (key, expected, match?), screenshot
      extract:
        type: object
        additionalProperties: { type: string }
        description: With http_request. Variable names, each with a JSONPath into the body
      timeout_ms: { type: integer, description: "For this call only. Default: 10000 a step, 30000 a request" }
      why: { type: string, description: What on the page makes this worth doing. Needed under a charter }
      recheck: { type: boolean, description: Repeat an earlier step on purpose }
      selector: &zoom { type: string, description: Return only this part of the DOM }
      max_bytes: &size { type: integer, description: "Of the reply's text. Default: 20000" }
      screenshot: &screenshot { type: boolean }

- name: view_page
  description: Read the page again with no action, or read on where a reply was cut.
  annotations: &reads { readOnlyHint: true }
  inputSchema:
    type: object
    required: [session_id]
    properties: { session_id: *session, selector: *zoom, offset: { type: integer }, max_bytes: *size, screenshot: *screenshot }

- name: end_exploration
  description: End a session and close its browser. Its log is kept for 24 hours.
  inputSchema: &of_a_session { type: object, required: [session_id], properties: { session_id: *session } }

- name: list_exploration_logs
  description: List this project's exploration logs, the latest first.
  annotations: *reads
  inputSchema: { type: object, properties: { limit: { type: integer } } }

- name: get_exploration_log
  description: Get a session's actions, and its successful steps as an array for browser_steps.
  annotations: *reads
  inputSchema: *of_a_session

- name: run_scenario
  description: Run a whole scenario in a browser of its own, and get one result.
  inputSchema:
    type: object
    required: [scenario]
    properties:
      scenario:
        type: object
        description: >-
          {name, requires?: [VARIABLE], steps: [{step_key, action: browser | http_request, config, assertions?, extract?,
          depends_on?: [KEY], condition?: {variable_equals | variable_not_equals: {name, value}}}]}. config is {steps,
          timeout_ms?, viewport?} or a request, as in explore_action. Assertions on a response, {type, expected, …}:
          status_code, status_code_in, json_path (path, condition?: exists | not_exists | contains), header (name,
          condition?: also matches), body_size (condition?: greater_than | less_than | between), body_hash (algorithm?),
          body_contains
      env_name: *env_name
      environment: *environment
      qa_plan_id: *plan
      version: *version

- name: save_qa_plan
  description: Save a new version of a QA plan in the project, for `explore run ID` in CI. Keep secrets in an environment.
  inputSchema:
    type: object
    required: [qa_plan_id, name, scenarios]
    properties:
      qa_plan_id: { type: string }
      name: { type: string }
      description: { type: string }
      variables: { type: object, additionalProperties: { type: string }, description: Defaults }
      scenarios: { type: array, items: { type: object }, description: As in run_scenario }

- name: list_qa_plans
  description: List the project's QA plans.
  annotations: *reads
  inputSchema: { type: object }

- name: get_qa_plan
  description: Get a QA plan as JSON.
  annotations: *reads
  inputSchema: { type: object, required: [qa_plan_id], properties: { qa_plan_id: { type: string }, version: *version } }

- name: next_probes
  description: Under a charter, what the heuristics and tours would try on this page, the best first.
  annotations: *reads
  inputSchema: { type: object, required: [session_id], properties: { session_id: *session, limit: { type: integer } } }

- name: run_steps
  description: Under a charter, let explore take some steps by itself from here.
  inputSchema: { type: object, required: [session_id], properties: { session_id: *session, steps: { type: integer } } }

- name: get_records
  description: Under a charter, the records that this session has made or changed, and where they are.
  annotations: *reads
  inputSchema: *of_a_session

- name: test_form
  description: >-
    Under a charter, hand a blank form on this page to the records tour, which makes a record with it, then finds, edits
    and deletes that, and checks each value.
  inputSchema:
    type: object
    required: [session_id, selector]
    properties: { session_id: *session, selector: { type: string, description: The form or one of its fields } }

- name: request_as
  description: Under a charter, send a request with the session of one of its roles, within the bounds.
  inputSchema:
    type: object
    required: [session_id, role, method, url, why]
    properties:
      session_id: *session
      role: { type: string, description: "A name in auth_context, or anonymous" }
      method: { type: string }
      url: { type: string }
      headers: { type: object, additionalProperties: { type: string } }
      body: { anyOf: [{ type: string }, { type: object }], description: Sent as JSON unless headers say otherwise }
      why: { type: string }
      recheck: { type: boolean }

- name: record_finding
  description: Under a charter, file a finding of your own. It is a failure if it breaks one of the charter's oracles.
  inputSchema:
    type: object
    required: [session_id, title, expected, actual, evidence]
    properties:
      session_id: *session
      title: { type: string }
      expected: { type: string }
      actual: { type: string }
      evidence: { type: string, description: "Exact text that one of your steps showed: on a page, in a response or in the console" }
      oracle: { type: string, description: The charter's line that it breaks }

- name: drop_hypothesis
  description: Under a charter, log a suspicion that did not hold.
  inputSchema:
    type: object
    required: [session_id, what, expected, why_dropped]
    properties: { session_id: *session, what: { type: string }, expected: { type: string }, why_dropped: { type: string } }

- name: get_coverage
  description: Under a charter, what is covered so far, and the prose oracles that only you can judge.
  annotations: *reads
  inputSchema: *of_a_session
