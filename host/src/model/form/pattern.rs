//! A field's `pattern`: whether it takes a text, and texts that it takes.

use fake::RngExt;
use fake::rand::SeedableRng;
use fake::rand::rngs::SmallRng;
use regex::Regex;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition};

/// How often `*` and `+` repeat at most.
const MOST_REPEATS: u32 = 12;
const SAMPLES: usize = 40;
const LONGEST_SAMPLE: usize = 2000;

pub struct Pattern {
    whole: Regex,
    source: String,
}

impl Pattern {
    /// `None` for one with a look-ahead or a back reference, which only the browser can check.
    pub fn new(source: &str) -> Option<Self> {
        Some(Self { whole: Regex::new(&format!("^(?:{source})$")).ok()?, source: source.into() })
    }

    pub fn takes(&self, text: &str) -> bool {
        self.whole.is_match(text)
    }

    /// The same ones in every run.
    pub fn samples(&self) -> Vec<String> {
        let is_short = |hir: &Hir| hir.properties().minimum_len().is_some_and(|it| it <= LONGEST_SAMPLE);
        let hir = regex_syntax::parse(&self.source).ok().filter(is_short).map(readable);
        let Some(generator) = hir.and_then(|it| rand_regex::Regex::with_hir(it, MOST_REPEATS).ok()) else {
            return Vec::new();
        };
        SmallRng::seed_from_u64(1).sample_iter::<String, _>(generator).take(SAMPLES).collect()
    }
}

/// Without anchors, and with each class cut down to the plainest characters that it has.
fn readable(hir: Hir) -> Hir {
    match hir.into_kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let within = |ranges: &[(char, char)]| {
                let mut part = ClassUnicode::new(ranges.iter().map(|(from, to)| ClassUnicodeRange::new(*from, *to)));
                part.intersect(&class);
                Some(part).filter(|it| !it.ranges().is_empty())
            };
            let plain = within(&[('1', '9'), ('A', 'Z'), ('a', 'z')]).or_else(|| within(&[(' ', '~')]));
            Hir::class(Class::Unicode(plain.unwrap_or(class)))
        }
        HirKind::Class(class) => Hir::class(class),
        HirKind::Literal(literal) => Hir::literal(literal.0),
        HirKind::Repetition(it) => {
            let max = it.max.map(|max| max.min(it.min.saturating_add(MOST_REPEATS)));
            Hir::repetition(Repetition { sub: readable(*it.sub).into(), max, ..it })
        }
        HirKind::Capture(it) => readable(*it.sub),
        HirKind::Concat(parts) => Hir::concat(parts.into_iter().map(readable).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.into_iter().map(readable).collect()),
        HirKind::Empty | HirKind::Look(_) => Hir::empty(),
    }
}
