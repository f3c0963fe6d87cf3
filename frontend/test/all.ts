import "./earlier";
import "./report";
import "./text";
import "./transcript";
import "./voice";
