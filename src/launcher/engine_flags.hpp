#pragma once

#include "launcher/engine.hpp"
