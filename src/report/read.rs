//! Reads a `report.json` back.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::model::{FORMAT, Report};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("This is not a ghosthand report. Choose the report.json that `ghosthand run` wrote.")]
    NotAReport,
    #[error("This report has format {0}, and this release reads format {FORMAT}. Update ghosthand.")]
    Newer(u32),
    #[error("This report is damaged: {0}. Run ghosthand again to write a new one.")]
    Damaged(#[from] serde_json::Error),
}

/// What tells a report of any format from other JSON, such as a scene file.
#[derive(Deserialize)]
struct Head {
    format: Option<u32>,
    verdict: Option<IgnoredAny>,
    run: Option<IgnoredAny>,
    findings: Option<IgnoredAny>,
}

pub fn read(text: &str) -> Result<Report, ReadError> {
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str(text) {
        Ok(Head { format: Some(format), run: Some(_), findings: Some(_), .. }) if format > FORMAT => {
            Err(ReadError::Newer(format))
        }
        Ok(Head { run: Some(_), findings: Some(_), verdict, .. }) => {
            let mut report: Report = serde_json::from_str(text)?;
            if verdict.is_none() {
                report.supply_verdict();
            }
            Ok(report)
        }
        Err(error) if text.contains("\"simulatedSeconds\"") => Err(error.into()),
        _ => Err(ReadError::NotAReport),
    }
}
