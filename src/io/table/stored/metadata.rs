//! What pandas and Hugging Face note about a table's columns, kept true of those that pass through.

use arrow_schema::Metadata;
use serde_json::Value;

use crate::io::table::piece::Cells;

/// The metadata of the table that the stored ones among `columns` came from.
pub(super) fn of(columns: &[Cells]) -> Metadata {
    let kept =
        Vec::from_iter(columns.iter().filter_map(|it| Some((it.stored.as_ref()?, &it.name))));
    let Some(schema) = kept.first().map(|(stored, _)| &stored.schema) else {
        return Metadata::default();
    };
    let mut metadata = schema.metadata().clone();
    let new_name = |old: &str| {
        kept.iter().find(|(stored, _)| stored.field.name() == old).map(|(_, new)| new.to_string())
    };
    let is_as_it_was =
        |field: &arrow_schema::FieldRef| new_name(field.name()).as_ref() == Some(field.name());
    if columns.len() == kept.len() && schema.fields().iter().all(is_as_it_was) {
        return metadata;
    }
    // Spark takes its own note for the whole schema.
    metadata.remove("org.apache.spark.sql.parquet.row.metadata");
    for key in ["pandas", "huggingface"] {
        let note = metadata.remove(key).and_then(|text| serde_json::from_str::<Value>(&text).ok());
        if let Some(mut note) = note {
            rename(&mut note, &new_name);
            metadata.insert(key, note.to_string());
        }
    }
    metadata
}

/// Gives each column in a note its new name, and drops those that have none.
fn rename(note: &mut Value, new_name: &dyn Fn(&str) -> Option<String>) {
    let rename = |name: &mut Value| match name.as_str().map(new_name) {
        Some(new) => new.map(|new| *name = new.into()).is_some(),
        None => true,
    };
    if let Some(Value::Array(index)) = note.get_mut("index_columns") {
        index.retain_mut(rename);
    }
    if let Some(Value::Array(columns)) = note.get_mut("columns") {
        columns.retain_mut(|column| {
            let has_one_name = column.get("name") == column.get("field_name");
            column.get_mut("field_name").is_none_or(rename)
                && (!has_one_name || column.get_mut("name").is_none_or(rename))
        });
    }
    if let Some(Value::Object(features)) = note.pointer_mut("/info/features") {
        let renamed = |(name, feature): (String, _)| Some((new_name(&name)?, feature));
        *features = std::mem::take(features).into_iter().filter_map(renamed).collect();
    }
}
