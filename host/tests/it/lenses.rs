//! Each heuristic and tour finds a bug that the demo has for it, and nothing on the clean twin.

use crate::support::{Demo, Run, Workspace, column};

/// `start` is a page, or `api` for a run with no browser.
fn explore(bugs: &str, flags: &[&str], start: &str, steps: usize) -> Run {
    let demo = Demo::with(bugs);
    let (target, steps) = (format!("{}{start}", demo.url), steps.to_string());
    let api = if start == "api" {
        &["--api-base", &target, "--contract", "/api/openapi.json", "--writes", "any"][..]
    } else {
        &[]
    };
    Workspace::new().with_demo_accounts().explore(&[&[&target, "--max-steps", &steps], flags, api].concat())
}

/// On the clean twin the same lens must run, and the oracle that saw the bug must have something to check.
fn assert_tells_apart(bug: &str, title: &str, [flag, lens]: [&str; 2], start: &str, steps: usize) {
    let run = explore(bug, &[flag, lens], start, steps);
    run.assert_lens_ran(lens);
    let titles = column(&run.json["findings"], "title");
    let found =
        titles.iter().position(|it| it.contains(title)).unwrap_or_else(|| panic!("no {title:?} in {titles:#?}"));
    let oracle = &column(&run.json["findings"], "oracle")[found];
    let clean = explore("", &[flag, lens, "--oracle", oracle], start, steps);
    clean.assert_no_finding().assert_lens_ran(lens).assert_oracle_checked(oracle);
}

macro_rules! finds {
    ($($name:ident: $flag:literal $lens:literal from $start:literal in $steps:literal steps, $bug:literal as $title:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_tells_apart($bug, $title, [$flag, $lens], $start, $steps);
        }
    )*};
}

finds! {
    inverse: "--heuristic" "inverse" from "products/1" in 4 steps, "sticky-line" as "Broken expectation";
    illegal_transition: "--heuristic" "illegal-transition" from "products/1" in 4 steps, "skippable-address" as "does not go on without";
    state_combination: "--heuristic" "state-combination" from "" in 3 steps, "empty-cart-nan" as "NaN";
    repeat: "--heuristic" "repeat" from "contact" in 1 steps, "double-message" as "counts once";
    privilege: "--heuristic" "privilege" from "orders/1001" in 2 steps, "open-order" as "A signed-out visitor can read /orders";
    staleness: "--heuristic" "staleness" from "account" in 3 steps, "expired-save" as "although PATCH";
    interruption: "--heuristic" "interruption" from "contact" in 2 steps, "offline-success" as "although POST";
    feature: "--tour" "feature" from "account" in 1 steps, "lost-phone" as "loses what was saved";
    data: "--tour" "data" from "account" in 3 steps, "markup-name" as "is drawn as HTML";
    error: "--tour" "error" from "products/1" in 4 steps, "unknown-product" as "Server error 500";
    configuration: "--tour" "configuration" from "products/1" in 3 steps, "locale-nan" as "NaN";
    money: "--tour" "money" from "" in 2 steps, "unfree-shipping" as "does not add up";
    back_alley: "--tour" "back-alley" from "help" in 8 steps, "dead-help-link" as "Broken link";
    authz: "--tour" "authz" from "" in 12 steps, "order-leak" as "Another user can read";
    contract: "--tour" "contract" from "api" in 60 steps, "contract-drift" as "differs from its contract at /stock";
    api_method: "--heuristic" "api-method" from "api" in 60 steps, "method-crash" as "Server error 500";
    api_foreign_access: "--heuristic" "api-foreign-access" from "api" in 60 steps, "profile-leak" as "Another user can read";
    api_fields: "--heuristic" "api-fields" from "api" in 60 steps, "mass-assignment" as "can set \"role\"";
    api_types: "--heuristic" "api-types" from "api" in 60 steps, "type-crash" as "Server error 500";
    api_overexposure: "--heuristic" "api-overexposure" from "api" in 60 steps, "password-hash" as "returns \"passwordHash\"";
    api_token_lifecycle: "--heuristic" "api-token-lifecycle" from "api" in 60 steps, "undead-token" as "a session that has ended";
    api_headers: "--heuristic" "api-headers" from "api" in 60 steps, "media-type-crash" as "Server error 500";
    api_ordering: "--heuristic" "api-ordering" from "api" in 60 steps, "overlapping-pages" as "one entry on two pages";
}
