//! The direct requests of findings as a shell script.

use super::ids::{with_new_ids, writes_to_a_stored_id};
use crate::findings::Finding;
use crate::model::call::Call;
use crate::model::plain;
use crate::model::role::Role;
use crate::output::templates::shell_word;

const PREAMBLE: &str = r#"#!/bin/sh
# Repeats the direct requests of each finding, or of the one whose id is given, and prints the answers.
# Credentials come from a variable for each role, such as EXPLORE_AUTH_AS and EXPLORE_AUTH_OTHER. Each is a whole header,
# such as "Authorization: Bearer …" or "Cookie: …". Put a live CSRF token in place of each ***.
nl='
'
send() {
  for word; do
    case $word in *'{created}'*)
      [ -n "$created" ] || { echo 'Not sent: the request needs a new record, and none was made.' >&2; return; }
      word=${word%%'{created}'*}$created${word#*'{created}'} ;;
    esac
    shift
    set -- "$@" "$word"
  done
  method=$1 url=$2
  shift 2
  printf '\n> %s %s\n' "$method" "$url"
  answer=$(curl --silent --show-error --include --globoff --request "$method" "$@" "$url")
  printf '%s\n' "$answer" | LC_ALL=C tr -d '\000-\010\013-\037\177' | sed 's/^/< /'
}
# The outermost id, since one further in is that of another record.
take_the_id() {
  created=$(printf '%s' "$answer" | tr -d '\r\n' | awk '{
    count = split($0, parts, /"_?id" *: *"?/)
    for (at = 1; at < count; at++) {
      depth += gsub(/[{]/, "&", parts[at]) - gsub(/[}]/, "&", parts[at])
      if (at == 1 || depth < least) { least = depth; id = parts[at + 1] }
    }
    sub(/[",} ].*/, "", id)
    print id
  }')
}
send_if_allowed() {
  if [ "$EXPLORE_WRITES" = any ]; then send "$@"; return; fi
  answer=
  printf '\nNot sent: %s %s names a record that this script did not make. Set EXPLORE_WRITES=any to send it.\n' "$1" "$2" >&2
}
"#;

pub fn script(findings: &[Finding]) -> String {
    let mut text = PREAMBLE.to_string();
    for finding in findings.iter().filter(|it| it.has_requests()) {
        let id = shell_word(&finding.id);
        let title = shell_word(&format!("{} {}", finding.id, plain::line(&finding.title)));
        text += &format!("\nif [ $# = 0 ] || [ \"$1\" = {id} ]; then\n  printf '\\n%s\\n' {title}\n");
        text.extend(with_new_ids(&finding.repro.repro).iter().map(commands));
        text += "fi\n";
    }
    text
}

fn commands(call: &Call) -> String {
    let command = |copy: &Call| {
        let message = copy.message(&[]);
        let send = if writes_to_a_stored_id(copy) { "  send_if_allowed" } else { "  send" };
        let mut words = vec![send.into(), word(&message.method), word(&message.url)];
        if copy.sender != Role::Anonymous {
            words.push(format!("--header \"${{EXPLORE_AUTH_{}:-X-Signed-In: no}}\"", copy.sender.in_a_variable()));
        }
        let left_out = copy.headers.iter().filter(|(_, value)| value.is_empty()).map(|(name, _)| format!("{name}:"));
        let headers = message.headers.iter().map(|(name, value)| format!("{name}: {value}")).chain(left_out);
        words.extend(headers.map(|header| format!("--header {}", word(&header))));
        words.extend(message.body.iter().map(|_| format!("--data-raw {}", word(&message.text()))));
        words.join(" ")
    };
    // The script fills in the id itself.
    match call.copies(Some("{created}")).unwrap_or_default().as_slice() {
        [only] if only.method == "POST" => command(only) + "\n  take_the_id\n",
        [only] => command(only) + "\n",
        copies => copies.iter().map(|copy| command(copy) + " &\n").chain(["  wait\n".into()]).collect(),
    }
}

/// The exact text as one word on one line, with no character in the file that a terminal would obey.
fn word(text: &str) -> String {
    let spelled = |c: char| match c {
        '\n' => "\"$nl\"".into(),
        _ => format!("\"$(printf '{}')\"", String::from_iter(c.to_string().bytes().map(|it| format!("\\{it:03o}")))),
    };
    let quoted = text.split(plain::is_active).map(shell_word);
    let active = text.chars().filter(|c| plain::is_active(*c)).map(spelled).chain([String::new()]);
    quoted.zip(active).flat_map(<[String; 2]>::from).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_script_writes_only_to_the_record_that_it_made() {
        let sent = |answer: &str, requests: &[(&str, &str)]| {
            let action = |(method, path): &(&str, &str)| {
                let call = Call::new(method, format!("http://app.test{path}"), Role::Anonymous);
                serde_json::from_value(serde_json::json!({ "do": "request", "request": call })).unwrap()
            };
            let calls = with_new_ids(&Vec::from_iter(requests.iter().map(action)));
            let script =
                format!("{PREAMBLE}curl() {{ echo '{answer}'; }}\n{}", String::from_iter(calls.iter().map(commands)));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
            let text = String::from_utf8(output).unwrap().replace("http://app.test", "");
            Vec::from_iter(text.lines().filter_map(|it| it.strip_prefix("> ")).map(String::from))
        };
        let requests =
            [("POST", "/rooms"), ("PATCH", "/rooms/11?a=1"), ("DELETE", "/rooms/11"), ("DELETE", "/desks/4")];
        let made = r#"{"owner": {"id": 2}, "id": 13}"#;
        assert_eq!(sent(made, &requests), ["POST /rooms", "PATCH /rooms/13?a=1", "DELETE /rooms/13"]);
        assert_eq!(sent("{}", &requests), ["POST /rooms"]);
    }

    #[test]
    fn the_shell_gets_the_exact_text_from_a_plain_line() {
        let text = "it's\n::error::$(date)\u{1b}[2J\u{202e}頁\r\n";
        assert!(!word(text).contains(plain::is_active));
        let script = format!("{PREAMBLE}printf %s {}", word(text));
        assert_eq!(std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout, text.as_bytes());
    }
}
