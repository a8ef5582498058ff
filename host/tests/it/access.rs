//! Verdicts on access that a status code alone would get wrong.

use crate::support::{Reply, Run, Site, Workspace};

const ORDER: &str = "<h1>Order 7</h1><p>Two mugs</p><p>Total $20.00</p><dl><dt>Address<dd>1 Main Street</dl>";

fn explore(path: &str, for_a_stranger: fn() -> Reply) -> Run {
    let site = Site::serve(move |call| match (call.path.as_str(), call.header("x-user")) {
        ("/login", _) => Reply::html("<h1>Sign in</h1>"),
        (_, "owner") => Reply::html(ORDER),
        _ => for_a_stranger(),
    });
    let charter = format!("target: {}{path}\nauth_context: {{as: {{headers: {{x-user: owner}}}}}}", site.url);
    Workspace::new().with_file("explore.yaml", charter).explore(&[
        "--tour",
        "authz",
        "--oracle",
        "access-control",
        "--max-steps",
        "2",
    ])
}

#[test]
fn a_refusal_of_any_form_and_a_public_page_are_no_finding() {
    let refusals: [fn() -> Reply; 3] = [
        || Reply::redirect("/login"),
        || Reply::html("<h1>Permission denied</h1>"),
        || Reply::html("<h1>Not found</h1>").status(404),
    ];
    for run in refusals
        .map(|refusal| explore("orders/7/view", refusal))
        .into_iter()
        .chain([explore("stores/7", || Reply::html(ORDER))])
    {
        run.assert_no_finding().assert_lens_ran("authz").assert_oracle_checked("access-control");
        assert_eq!(run.log["tables"][0]["title"], "Access by role");
    }
}

#[test]
fn a_redirect_whose_body_is_the_private_page_is_a_leak() {
    let run = explore("orders/7/view", || Reply::html(ORDER).status(302).header("location", "/login"));
    assert_eq!(run.findings(), ["fail access-control"]);
}
