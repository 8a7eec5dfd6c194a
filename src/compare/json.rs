//! A report as JSON. `docs/methods.md` describes the keys.

use serde_json::{Value, json};

use super::Report;
use super::heat::{Heat, Standing, Timing};

impl Report {
    pub fn json(&self) -> String {
        let heats = self.sections.iter().flat_map(|section| {
            section.heats.iter().map(|heat| {
                json!({
                    "timed": if section.whole_processes { "processes" } else { "methods" },
                    "unit": format!("{}s", heat.scale.item()),
                    "size": heat.size,
                    "entrants": heat.ranked().iter().map(|s| self.entrant(heat, s)).collect::<Value>(),
                })
            })
        });
        let report = json!({
            "gridmill": env!("CARGO_PKG_VERSION"),
            "work": self.work,
            "notes": self.notes,
            "warnings": self.sections.iter().flat_map(|section| section.doubts()).collect::<Value>(),
            "cpu": self.cpu,
            "isa": self.rules.runner.isa().to_string(),
            "threads": self.rules.runner.threads(),
            "repeats": self.rules.repeats,
            "heats": heats.collect::<Value>(),
        });
        format!("{report:#}\n")
    }

    fn entrant(&self, heat: &Heat, standing: &Standing) -> Value {
        let Standing { label, budget, own, common, .. } = standing;
        let is_peer = label.threads.is_none();
        let peer = self.rules.peers.iter().find(|peer| is_peer && peer.name == label.name);
        json!({
            "name": label.name,
            "command": peer.map(|peer| &peer.command),
            "isa": label.isa.map(|isa| isa.to_string()),
            "threads": label.threads,
            "budget": budget.as_secs_f64(),
            "status": standing.status(),
            "remark": standing.remark(heat.scale),
            "answer": own.as_ref().map(|own| own.lap.answer),
            "start_up": standing.start_up,
            "covered": own.as_ref().map(|own| figures(own, heat.relative(standing))),
            "common": common.as_ref().map(|part| figures(part, heat.relative_on_common(standing))),
        })
    }
}

/// Items and nodes can pass 2^53, so they are strings.
fn figures(timing: &Timing, relative: Option<f64>) -> Value {
    json!({
        "size": timing.size,
        "items": timing.lap.items.to_string(),
        "nodes": timing.lap.nodes.map(|nodes| nodes.to_string()),
        "seconds": timing.median(),
        "spread": timing.spread(),
        "samples": timing.samples,
        "rate": timing.rate(),
        "relative": relative,
    })
}
