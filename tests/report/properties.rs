//! A report may come from anywhere, so no text, number or net may break its drawing.

use ghosthand::report::model::{ReportedPlace, ReportedTransition};
use ghosthand::report::{html, junit};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::hostile::spoiled;
use crate::typical;

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![-10.0..10.0, Just(0.0), Just(1e300), Just(-1e300), Just(1e-300)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn junit_is_well_formed_for_any_text(tail in vec(any::<char>(), 0..40)) {
        let xml = junit::render(&spoiled(&String::from_iter(tail)));
        prop_assert!(roxmltree::Document::parse(&xml).is_ok());
    }

    #[test]
    fn the_page_is_drawn_for_any_numbers(place in [number(), number(), number()], size in [number(), number(), number()], time in number()) {
        let mut report = typical();
        (report.objects[3].position, report.objects[3].size) = (Some(place), Some(size));
        (report.paths[0][0].head, report.run.simulated_seconds) = (size, time);
        report.flows[0].activated_at = Some(place[0]);
        let page = html::render(&report);
        prop_assert!(page.ends_with("</html>") && !page.contains("NaN "));
    }

    #[test]
    fn a_net_shows_each_node_in_a_place_of_its_own(places in 1..6_usize, arcs in vec((vec(0..6_usize, 0..3), vec(0..6_usize, 0..3)), 1..6)) {
        let names = |numbers: &[usize]| numbers.iter().map(|number| format!("place {}", number % places)).collect();
        let mut report = typical();
        report.agents.truncate(1);
        let agent = &mut report.agents[0];
        agent.places = (0..places).map(|number| ReportedPlace { name: format!("place {number}"), tokens: number as u32 % 3 }).collect();
        agent.transitions = arcs.iter().map(|(from, to)| ReportedTransition { from: names(from), to: names(to), ..Default::default() }).collect();
        agent.transitions[0].from.push("place 0".to_owned());

        let page = html::render(&report);
        let net = page.split("class=\"net\"").nth(1).and_then(|rest| rest.split("</svg>").next()).unwrap();
        let spots: std::collections::BTreeSet<_> = net.split("translate(").skip(1).map(|rest| rest.split(')').next()).collect();
        prop_assert_eq!(spots.len(), places + arcs.len());
    }
}
