import { register } from "../lib/registry";

class OrdersPage {
  title: string = "Orders";
}

register(OrdersPage);
