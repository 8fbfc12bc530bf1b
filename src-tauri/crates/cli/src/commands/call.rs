//! `call`.

use std::io;

use clap::Args;
use model::{Error, Result};
use serde_json::{Map, Value};

use crate::options::{DEFAULT_CLIENT, Options};
use crate::owner::Owner;
use crate::terminal;

#[derive(Args)]
pub struct Call {
    /// The tool, such as messages_search
    tool: String,
    /// Its arguments as a JSON object, or - to read them from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// The client whose policy applies
    #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT)]
    client: String,
}

impl Call {
    pub async fn run(self, options: &Options) -> Result<()> {
        let arguments = self.arguments()?;
        let call = async |owner: &Owner| owner.call(&self.client, &self.tool, arguments).await;
        let output = Owner::with(options, call).await?;
        for (media_type, bytes) in &output.images {
            terminal::note(&format!(
                "A picture ({media_type}, {} bytes) is left out.",
                bytes.len()
            ));
        }
        terminal::print_json_text(&output.text)
    }

    fn arguments(&self) -> Result<Map<String, Value>> {
        let malformed = |cause: &dyn std::error::Error| {
            Error::invalid(format!(
                r#"The arguments are not a JSON object ({cause}); write them as '{{"query":"is:unread"}}'."#
            ))
        };
        let text = match self.arguments.as_str() {
            "-" => io::read_to_string(io::stdin()).map_err(|cause| malformed(&cause))?,
            given => given.to_owned(),
        };
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| malformed(&cause))
    }
}
