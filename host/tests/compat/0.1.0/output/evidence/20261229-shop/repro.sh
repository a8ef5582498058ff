#!/bin/sh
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

if [ $# = 0 ] || [ "$1" = F-002 ]; then
  printf '\n%s\n' 'F-002 Server error 500 on POST /api/admin/orders'
  send GET http://127.0.0.1:47310/api/admin/orders --header "${EXPLORE_AUTH_AS:-X-Signed-In: no}" --header 'accept: application/json'
  send POST http://127.0.0.1:47310/api/admin/orders --header "${EXPLORE_AUTH_AS:-X-Signed-In: no}" --header 'accept: application/json' --header 'content-type: application/json' --data-raw '{}'
fi
