//! The products, and searching them.

use std::cmp::Reverse;

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    bugs::Bug,
    error::{ApiError, ApiResult},
    extract::{Id, Params},
    store::App,
};

const DEFAULT_PAGE_SIZE: usize = 12;
const MAX_PAGE_SIZE: usize = 50;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Category {
    Desk,
    Home,
    Kitchen,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Product {
    pub id: u32,
    pub name: String,
    category: Category,
    description: String,
    pub image: String,
    pub price_cents: u32,
    pub stock: u32,
}

pub struct Catalogue {
    pub products: Vec<Product>,
}

impl Catalogue {
    pub fn seed() -> Self {
        Catalogue { products: serde_json::from_str(include_str!("products.json")).expect("products.json is valid") }
    }

    pub fn get(&self, id: u32) -> ApiResult<&Product> {
        self.products.iter().find(|product| product.id == id).ok_or_else(|| ApiError::not_found("product"))
    }

    pub fn get_mut(&mut self, id: u32) -> ApiResult<&mut Product> {
        self.products.iter_mut().find(|product| product.id == id).ok_or_else(|| ApiError::not_found("product"))
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Sort {
    #[default]
    Featured,
    Name,
    PriceAsc,
    PriceDesc,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Search {
    q: String,
    category: Option<Category>,
    sort: Sort,
    page: Option<usize>,
    per_page: Option<usize>,
}

impl Search {
    fn matches_category(&self, product: &Product) -> bool {
        self.category.is_none_or(|category| category == product.category)
    }

    fn matches_words(&self, product: &Product) -> bool {
        let text = format!("{} {}", product.name, product.description).to_lowercase();
        self.q.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

pub async fn list(State(app): State<App>, Params(search): Params<Search>) -> ApiResult<Json<Value>> {
    let page = search.page.unwrap_or(1);
    let per_page = search.per_page.unwrap_or(DEFAULT_PAGE_SIZE);
    if page == 0 || !(1..=MAX_PAGE_SIZE).contains(&per_page) {
        return Err(ApiError::bad_request(format!("page starts at 1, and perPage runs from 1 to {MAX_PAGE_SIZE}.")));
    }
    let store = app.store();
    let candidates = store.catalogue.products.iter().filter(|product| search.matches_words(product));
    let (mut found, others): (Vec<_>, Vec<_>) = candidates.partition(|product| search.matches_category(product));
    if app.has(Bug::LeakyFilter) {
        found.extend(others.first());
    }
    match search.sort {
        Sort::Featured => {}
        Sort::Name => found.sort_by_key(|product| &product.name),
        Sort::PriceAsc if app.has(Bug::ReversedSort) => found.sort_by_key(|product| Reverse(product.price_cents)),
        Sort::PriceAsc => found.sort_by_key(|product| product.price_cents),
        Sort::PriceDesc => found.sort_by_key(|product| Reverse(product.price_cents)),
    }
    let stride = if app.has(Bug::OverlappingPages) { per_page - 1 } else { per_page };
    let items: Vec<_> = found.iter().skip((page - 1).saturating_mul(stride)).take(per_page).collect();
    Ok(Json(json!({ "items": items, "page": page, "perPage": per_page, "total": found.len() })))
}

/// The product that a page or an API path names.
pub fn find(app: &App, id: u32) -> ApiResult<Product> {
    let product = app.store().catalogue.get(id).cloned();
    product.map_err(|error| if app.has(Bug::UnknownProduct) { ApiError::internal() } else { error })
}

pub async fn show(State(app): State<App>, Id(id): Id) -> ApiResult<Json<Value>> {
    let product = find(&app, id)?;
    let mut body = json!(product);
    if app.has(Bug::ContractDrift) {
        body["stock"] = product.stock.to_string().into();
    }
    Ok(Json(body))
}
