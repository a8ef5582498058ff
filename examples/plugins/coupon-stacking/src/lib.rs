//! Applies one coupon twice, and expects it to count once.

use explore_sdk::{Expectation, Form, Lens, LensInfo, Page, Priority, Probe, Script, ScriptResult, setting};

struct CouponStacking;

impl Lens for CouponStacking {
    fn describe(&self) -> LensInfo {
        let info = LensInfo::heuristic("coupon-stacking", "a customer enters a coupon only once");
        info.companions(&["feature"]).oracles(&["user-expectation"]).expects(&["restored"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let fields = page.usable_controls().into_iter().filter(|it| it.takes_text() && it.is_about("discount"));
        let probe = |field| Probe::new(&field, "apply one coupon twice", format!("\"{}\" takes a coupon", field.label));
        fields.map(|field| probe(field).scripted("twice").priority(Priority::HIGHEST)).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let once = apply(script)?;
        let total = once.amount_labelled("total").ok_or("the page shows no total")?;
        apply(script)?;
        script.expect(Expectation::restored(&total, "a coupon counts only once").since(&once));
        Ok(())
    }
}

fn apply<'a>(script: &mut Script<'a>) -> ScriptResult<Page<'a>> {
    let code = setting("code").unwrap_or_else(|| "WELCOME10".into());
    let page = script.fill(&script.target()?, &code)?;
    let form = Form::holding(&page, &script.target()?).ok_or("the coupon form is gone")?;
    script.act(form.submission().ok_or("the coupon cannot be submitted")?)
}

explore_sdk::plugin!(lenses: [CouponStacking]);
