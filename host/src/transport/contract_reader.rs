//! Reads each answer by the contract, before its secrets are masked and a long body is left out.

use crate::knowledge::api::Endpoints;
use crate::model::http::Request;
use std::sync::{Arc, OnceLock};

/// Chromium may start before the contract is loaded.
#[derive(Clone, Default)]
pub struct ContractReader(Arc<OnceLock<Endpoints>>);

impl ContractReader {
    pub const LONGEST_BODY: usize = 16 << 20;

    pub fn hold_to(&self, endpoints: Endpoints) {
        self.0.get_or_init(|| endpoints);
    }

    pub fn is_on(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn read(&self, request: &mut Request) {
        if let Some(endpoints) = self.0.get().filter(|_| request.is_api()) {
            (request.conformance, request.made) =
                (endpoints.conformance(request), endpoints.address_of_what_is_made(request));
        }
    }
}
