export const FRUITS = ["Apple", "Banana", "Cherry"];
export const CITIES = Array.from({ length: 200 }, (_, index) => `City ${index + 1}`);

export function keep(name, value) {
  localStorage.setItem(name, value);
}

export const isoDay = (date) => (date ? new Date(date).toLocaleDateString("sv") : "");

keep("submitted", "no");
