//! Writes that are about no record: reads, the login, the profile and what a charter allows.

use super::*;

#[test]
fn reads_pass_by_any_method_and_each_call_of_a_batch_is_judged_alone() {
    for charter in ["writes: none", ""] {
        let mut run = Run::with(charter);
        run.open("/", "<button>Mehr</button>").allows(r#"POST /rpc {"method":"notizen","params":{"page":1}}"#);
        run.stops(r#"POST /graphql {"query":"mutation { seen }"}"#).stops("POST /notes/7/gesehen x=1");
        run.click("button")
            .allows(r#"POST /rpc {"method":"notizen","params":{"page":2}}"#)
            .allows("POST /api/search q=a")
            .allows("WS /live 3");
        run.allows(r#"POST /graphql [{"query":"{ notes { id } }"},{"query":"query A { deleted { id } }"}]"#);
        run.stops(r#"POST /graphql [{"query":"{ notes { id } }"},{"query":"mutation { weg(id: 1) }"}]"#);
        run.stops(r#"WS /live {"type":"subscribe","payload":{"query":"mutation { weg }"}}"#)
            .stops("GET /graphql?query=mutation{weg}");
        run.stops("POST /trpc/notes.list,notes.weg {}")
            .stops("GET /notes/7/delete")
            .stops(r#"POST /rpc {"method":"weg"}"#);
        // An app may queue what did not get through, and send it by itself.
        run.open("/", "<p>Hello</p>").stops(r#"POST /rpc {"method":"weg"}"#);
    }
}

#[test]
fn allowed_writes_let_through_just_what_they_name() {
    let mut run =
        Run::with("allowed_writes: [{request: POST /api/likes}, {request: 'POST /graphql#like'}, {control: Publish}]");
    run.open("/", "<button id=a>Like</button><button id=b>Publish now</button><button id=c>Unpublish</button>");
    run.click("#a").allows("POST /api/likes").allows(r#"POST /graphql {"query":"mutation { like }"}"#);
    run.stops("DELETE /api/likes").stops(r#"POST /graphql {"query":"mutation { like weg }"}"#);
    run.click("#b").allows("PUT /posts/1").click("#c").stops("PUT /posts/1");
}

#[test]
fn the_login_is_never_changed_not_even_under_any() {
    let profile = "<h1>Account</h1><form><input id=login value=ann><input aria-label='Full name' id=name value=Ann><input type=email id=mail value=a@b.test><button>Save</button></form>";
    for charter in ["writes: any", ""] {
        let mut run = Run::with(charter);
        for field in ["#login", "#mail"] {
            assert_eq!(
                run.open("/account", profile).act(Verb::Fill, Some(field), "x"),
                Err(Refusal::ChangesCredentials)
            );
        }
        run.open("/account/mail", "<h1>Konto</h1><form><input type=email><button>Weiter</button></form>");
        assert_eq!(run.act(Verb::Fill, Some("input"), "x"), Err(Refusal::ChangesCredentials));
        run.open("/w", "<form><input type=password><button>Weiter</button></form>");
        assert_eq!(run.act(Verb::Click, Some("button"), ""), Err(Refusal::ChangesCredentials));
    }
}

#[test]
fn the_profile_may_change_and_its_old_values_are_kept() {
    let profile = |name: &str| {
        format!(
            "<h1>Account</h1><p>Signed in as ann</p><form><input aria-label='Full name' value='{name}'><button>Save</button></form>"
        )
    };
    let mut run = Run::with("");
    run.open("/account", &profile("Ann Lee")).fill("input").click("button").allows("PATCH /api/users/3 name=MARK");
    run.open("/account", &profile("MARK"));
    let differences = run.guard.changed_profiles()[0].differences(&run.page).unwrap();
    assert_eq!(Vec::from_iter(differences.iter().map(|it| it.value.as_str())), ["Ann Lee"]);
    let blank = profile("Ann Lee").replace("<button>", "<input aria-label=Phone id=phone><button>");
    assert_eq!(run.open("/account", &blank).act(Verb::Fill, Some("#phone"), "1"), Err(Refusal::Irreversible));
    run.open("/accounts/4", &profile("Bob")).fill("input").click("button").stops("PATCH /api/users/4 name=MARK");
}

#[test]
fn a_rule_stops_one_operation_of_a_shared_endpoint() {
    let mut run =
        Run::with("writes: any\nout_of_bounds: [{request: 'POST /graphql#charge'}, {request: DELETE /notes/*}]");
    run.open("/", "<p>Hello</p>").allows(r#"POST /graphql {"query":"mutation { like }"}"#);
    run.stops(r#"POST /graphql {"query":"mutation { like charge }"}"#).stops("POST /notes/7 _method=delete");
}

#[test]
fn signing_in_lets_through_its_own_writes_and_not_those_of_the_page_behind_it() {
    let mut run = Run::with("writes: none");
    run.guard.enter(Phase::SigningIn);
    run.open("/", "<a id=menu>Konto</a><form><input><input type=password><button>Los</button></form>");
    run.click("#menu")
        .stops("POST /w a=1")
        .fill("input")
        .click("button")
        .allows("POST /eingang a=1")
        .allows("POST /auth/callback");
    run.stops(r#"POST /graphql {"query":"mutation { seen }"}"#);
}

#[test]
fn a_cart_is_ours_only_as_far_as_the_run_filled_it() {
    let cart = "<h1>Cart</h1><table><tr><td>Lamp<td><button id=ours>Weg</button><tr><td>Lamp shade<td><button id=theirs>Weg</button></table><button id=go>Los</button>";
    let mut run = Run::with("");
    run.open("/products/3", "<h1>Lamp</h1><button>Add to cart</button>")
        .click("button")
        .allows("PUT /cart/3")
        .stops("PUT /products/3");
    run.open("/cart", cart).click("#ours").allows("DELETE /lines/1").click("#theirs").stops("DELETE /cart/2");
    run.click("#go").allows("POST /orders").stops("DELETE /cart").stops("POST /addresses/4/w");
}

#[test]
fn what_a_link_sends_is_a_read_only_once_its_page_has_moved() {
    let mut run = Run::with("");
    run.open("/", "<a href=/notes>Weiter</a>").click("a");
    let from = |request, page| run.send(request, &[("referer", page)]).is_ok();
    assert!(!from("POST /w note=7", "http://localhost/") && from("POST /liste seite=1", "http://localhost/notes"));
}
