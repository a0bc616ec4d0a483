//! What the repository says that each Application applies.

use groundup_engine::live::Contents;

use crate::load::Loaded;

pub(crate) fn contents(Loaded { units, .. }: &Loaded) -> Contents {
    let mut contents = Contents {
        assumed: units.iter().find(|unit| unit.assumed).map(|unit| unit.object.id()),
        remote: units.iter().any(|unit| unit.destination.is_some() && !unit.elsewhere),
        ..Contents::default()
    };
    for unit in units {
        let lasting =
            unit.tasks.iter().filter(|task| !(task.hook || task.outlined || task.optional));
        contents.add(
            &unit.object,
            lasting.map(|task| task.object.clone()).collect(),
            unit.objects(),
        );
    }
    contents
}
