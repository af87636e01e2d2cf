import { register } from "../lib/registry";

class CartPage {
  title: string = "Cart";
}

register(CartPage);
