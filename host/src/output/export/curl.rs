//! The direct requests of findings as a shell script.

use crate::findings::Finding;
use crate::model::call::Call;
use crate::model::role::Role;
use crate::output::templates::shell_word;

const PREAMBLE: &str = r#"#!/bin/sh
# Repeats the direct requests of each finding, or of the one whose id is given, and prints the answers.
# Credentials come from EXPLORE_AUTH_AS, EXPLORE_AUTH_OTHER and EXPLORE_AUTH_SPARE, each a whole header such as
# "Authorization: Bearer …" or "Cookie: …".
send() {
  method=$1 url=$2
  shift 2
  case $url in *'{created}'*) url=${url%%'{created}'*}$created${url#*'{created}'} ;; esac
  printf '\n> %s %s\n' "$method" "$url"
  answer=$(curl --silent --show-error --include --globoff --request "$method" "$@" "$url")
  printf '%s\n' "$answer"
  if [ "$method" = POST ]; then
    created=$(printf '%s' "$answer" | grep -o '"_\{0,1\}id" *: *"\{0,1\}[^",}]*' | head -n 1 | sed 's/.*: *"\{0,1\}//')
  fi
}
"#;

pub fn script(findings: &[Finding]) -> String {
    let mut text = PREAMBLE.to_string();
    for finding in findings.iter().filter(|it| it.has_requests()) {
        let id = shell_word(&finding.id);
        let title = shell_word(&format!("{} {}", finding.id, finding.title.replace(char::is_control, " ")));
        text += &format!("\nif [ $# = 0 ] || [ \"$1\" = {id} ]; then\n  printf '\\n%s\\n' {title}\n");
        text.extend(finding.repro.repro.iter().filter_map(|action| action.request.as_ref()).map(commands));
        text += "fi\n";
    }
    text
}

fn commands(call: &Call) -> String {
    let command = |copy: &Call| {
        let mut words = vec!["  send".into(), shell_word(&copy.method), shell_word(&copy.url)];
        if copy.sender != Role::Anonymous {
            words.push(format!(
                "--header \"${{EXPLORE_AUTH_{}:-X-Signed-In: no}}\"",
                copy.sender.to_string().to_uppercase()
            ));
        }
        let left_out = copy.headers.iter().filter(|(_, value)| value.is_empty()).map(|(name, _)| format!("{name}:"));
        let headers = copy.all_headers().into_iter().map(|(name, value)| format!("{name}: {value}")).chain(left_out);
        words.extend(headers.map(|header| format!("--header {}", shell_word(&header))));
        words.extend(copy.body.iter().map(|body| format!("--data-raw {}", shell_word(body))));
        words.join(" ")
    };
    // The script fills in the id itself.
    match call.copies(Some("{created}")).unwrap_or_default().as_slice() {
        [only] => command(only) + "\n",
        copies => copies.iter().map(|copy| command(copy) + " &\n").chain(["  wait\n".into()]).collect(),
    }
}
