//! The direct requests of findings as a shell script.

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
    case $word in *'{created}'*) word=${word%%'{created}'*}$created${word#*'{created}'} ;; esac
    shift
    set -- "$@" "$word"
  done
  method=$1 url=$2
  shift 2
  printf '\n> %s %s\n' "$method" "$url"
  answer=$(curl --silent --show-error --include --globoff --request "$method" "$@" "$url")
  printf '%s\n' "$answer" | LC_ALL=C tr -d '\000-\010\013-\037\177' | sed 's/^/< /'
  case $* in *'"query":"query '*) method=GET ;; esac
  if [ "$method" = POST ]; then
    created=$(printf '%s' "$answer" | grep -o '"_\{0,1\}id" *: *"\{0,1\}[^",}]*' | head -n 1 | sed 's/.*: *"\{0,1\}//')
  fi
}
"#;

pub fn script(findings: &[Finding]) -> String {
    let mut text = PREAMBLE.to_string();
    for finding in findings.iter().filter(|it| it.has_requests()) {
        let id = shell_word(&finding.id);
        let title = shell_word(&format!("{} {}", finding.id, plain::line(&finding.title)));
        text += &format!("\nif [ $# = 0 ] || [ \"$1\" = {id} ]; then\n  printf '\\n%s\\n' {title}\n");
        text.extend(finding.repro.repro.iter().filter_map(|action| action.request.as_ref()).map(commands));
        text += "fi\n";
    }
    text
}

fn commands(call: &Call) -> String {
    let command = |copy: &Call| {
        let message = copy.message(&[]);
        let mut words = vec!["  send".into(), word(&message.method), word(&message.url)];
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
    fn the_shell_gets_the_exact_text_from_a_plain_line() {
        let text = "it's\n::error::$(date)\u{1b}[2J\u{202e}頁\r\n";
        assert!(!word(text).contains(plain::is_active));
        let script = format!("{PREAMBLE}printf %s {}", word(text));
        assert_eq!(std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout, text.as_bytes());
    }
}
