//! The switches that plant bugs, and decoys that only look like bugs.

use std::str::FromStr;

macro_rules! bugs {
    ($($variant:ident $id:literal $description:literal,)*) => {
        /// One behaviour that can be switched on when the shop starts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Bug {
            $($variant,)*
        }

        impl Bug {
            pub const ALL: &[Bug] = &[$(Bug::$variant,)*];

            /// The name used on the command line and by the pages' `isOn`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Bug::$variant => $id,)*
                }
            }

            /// What a visitor sees when the switch is on.
            pub fn description(self) -> &'static str {
                match self {
                    $(Bug::$variant => $description,)*
                }
            }
        }
    };
}

bugs! {
    // Pages
    WrongPrice "wrong-price" "The first product's card shows another price than its own page",
    ReversedSort "reversed-sort" "“Price: low to high” sorts from high to low",
    LeakyFilter "leaky-filter" "The category filter lets one product of another category through",
    WrongCount "wrong-count" "The number of products is one more than the list holds",
    UnlabelledSearch "unlabelled-search" "The search box has no label",
    DeadStepper "dead-stepper" "The + and − buttons on the product page do nothing",
    ZeroQuantity "zero-quantity" "A quantity of 0 is accepted and put in the cart",
    FalseError "false-error" "Adding to the cart works but says “Something went wrong.”",
    LocaleNan "locale-nan" "A product's price is $NaN in a language with a decimal comma",
    OverlappingButtons "overlapping-buttons" "Add to cart overlaps the + button",
    Typo "typo" "A heading reads “Relatd products”",
    UnknownProduct "unknown-product" "A product that does not exist gives 500",
    ZeroLineTotal "zero-line-total" "Every cart line shows a total of $00.00",
    TotalOnBlur "total-on-blur" "Decoy, not a bug: the cart summary updates only when the quantity field loses focus",
    StackingCoupon "stacking-coupon" "A coupon counts again each time it is applied; only a plugin looks for this",
    StickyLine "sticky-line" "Remove gets a 200, but the line stays in the cart",
    EmptyCartNan "empty-cart-nan" "The empty cart shows “Total: $NaN”",
    UnfreeShipping "unfree-shipping" "From $100, shipping shows Free but is added to the total",
    SkippableAddress "skippable-address" "The address step continues with its required fields empty",
    ReorderOnBack "reorder-on-back" "Back after an order returns to the review step, which orders again",
    UndefinedText "undefined-text" "The list of orders shows “undefined” as the status",
    SwappedAddress "swapped-address" "An order shows its city and country swapped",
    OpenOrder "open-order" "A signed-out visitor can read any order",
    OrderLeak "order-leak" "A customer can read any order",
    MarkupName "markup-name" "The greeting inserts the customer's name as HTML",
    ExpiredSave "expired-save" "The form says “Profile saved.” after a 401",
    LostPhone "lost-phone" "Saving the profile answers 200 but does not store the phone",
    DoubleMessage "double-message" "A double click sends the message twice",
    OfflineSuccess "offline-success" "The form says the message was sent when the network failed",
    EndlessSpinner "endless-spinner" "The opening hours never finish loading",
    BrokenImage "broken-image" "The about page's picture is a 404",
    AboutException "about-exception" "The about page throws a TypeError after it is drawn",
    MobileOverflow "mobile-overflow" "A 900px block overflows a phone's screen",
    DeadHelpLink "dead-help-link" "A link inside a collapsed answer leads to a 404",
    WrongLink "wrong-link" "The Help link opens the contact page",

    // API
    HtmlJson "html-json" "The session is served as text/html",
    UndeadToken "undead-token" "The token stays valid after signing out",
    OverlappingPages "overlapping-pages" "Each page starts with the last product of the page before",
    ContractDrift "contract-drift" "A product's stock is a string",
    AddingPatch "adding-patch" "Setting a line's quantity adds to it, up to the limit",
    Error200 "error-200" "An order that is not found gives 200 with the error envelope",
    ProfileLeak "profile-leak" "A customer can read any profile",
    PasswordHash "password-hash" "A profile includes the password's hash",
    MassAssignment "mass-assignment" "A profile change can set the role",
    OddEnvelope "odd-envelope" "Errors about users are a bare msg, not the error envelope",
    TypeCrash "type-crash" "A message with a value of the wrong JSON type gives 500",
    RacyMessageId "racy-message-id" "Messages sent at the same time get the same id",
    MethodCrash "method-crash" "A method that a path does not have gives 500, not 405",
    MediaTypeCrash "media-type-crash" "A body with a wrong or missing Content-Type gives 500, not 415",
}

impl FromStr for Bug {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        Bug::ALL.iter().copied().find(|bug| bug.id() == id).ok_or_else(|| {
            let known: Vec<_> = Bug::ALL.iter().map(|bug| bug.id()).collect();
            format!("unknown bug `{id}`; the known ids are {}", known.join(", "))
        })
    }
}
