//! Sorting, paging and counting on a live list that has no form.

use crate::support::{Run, Site, Workspace, assert_has, column};

/// Its pager is a pair of buttons, in the same box as its search and its filter.
const BOATS: &str = r#"<html lang=en><title>Boats</title><main><h1>Boats</h1><div>
    <input type=search id=q aria-label=Search> <select id=pier aria-label=Pier><option value="">All<option>North<option>South</select>
    <p id=count></p><table><thead><tr><th>Name<th>Pier<th><button id=sort>Length</button><tbody id=rows></table>
    <button id=previous>Previous</button> <button id=next>Next</button></div></main><script>
    const names = 'Albatross Brisk Coral Dawn Egret Fulmar Gannet Heron Ibis Jasper Kestrel Lark Merlin Noddy Osprey';
    const boats = names.split(' ').map((name, at) => ({name, pier: at % 5 ? 'North' : 'South', length: 4 + at * 7 % 15}));
    let page = 0, order = 0;
    function draw() {
      let all = boats.filter(it => it.name.toLowerCase().includes(q.value.toLowerCase()));
      const searched = all.length;
      if (!FAULTY || page == 0) all = all.filter(it => !pier.value || it.pier == pier.value);
      all.sort((a, b) => order * (FAULTY ? `${a.length}`.localeCompare(`${b.length}`) : a.length - b.length));
      count.textContent = `${FAULTY ? searched : all.length} boats`;
      rows.innerHTML = all.slice(page * 5, page * 5 + 5).map(it => `<tr><td><a href=#>${it.name}</a><td>${it.pier}<td>${it.length}`).join('');
      previous.disabled = page == 0;
      next.disabled = page * 5 + 5 >= all.length;
    }
    q.oninput = pier.onchange = () => { page = 0; draw(); };
    sort.onclick = () => { order = order == 1 ? -1 : 1; page = 0; draw(); };
    previous.onclick = () => { page--; draw(); };
    next.onclick = () => { page++; draw(); };
    draw();
    </script>"#;

fn explore_boats(is_faulty: bool) -> Run {
    let site = Site::page(BOATS.replace("FAULTY", &is_faulty.to_string()));
    Workspace::new().explore(&[&site.url, "--tour", "records", "--max-steps", "3"])
}

#[test]
fn a_list_that_sorts_numbers_as_texts_and_forgets_its_filter_is_convicted() {
    let run = explore_boats(true);
    assert_eq!(run.findings(), ["fail record-integrity"; 3], "{}", run.stderr);
    let titles = column(&run.json["findings"], "title").join("\n");
    for title in ["\"Length\" is not in order", "next page of a list forgets the filter", "takes no notice of a filter"]
    {
        assert_has(&titles, title);
    }
}

#[test]
fn a_sound_list_is_sorted_paged_and_counted_with_no_finding() {
    let run = explore_boats(false);
    run.assert_no_finding();
    ["ordered", "paged"].into_iter().for_each(|law| assert_has(run.log["tables"].to_string(), law));
}
